const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

export const conf = {
  // conf-appendfsync
  syncAlways: 'With appendfsync always, every write waits for the disk. Use everysec.',
  syncNever: 'With appendfsync no, a power cut loses all that the system has not yet flushed. Use everysec.',
  syncEverySecond: 'Sync once a second',

  // conf-dangerous-commands
  dangerousCommands: ({ commands }: { commands: string[] }): string =>
    `Applications can run ${listed(commands)}, so one stray call can stall or empty the server. Deny ${commands.length > 1 ? 'them' : 'it'} with an ACL or rename-command.`,
  disableCommands: ({ commands }: { commands: string[] }): string => `Disable ${listed(commands)}`,

  // conf-eviction-policy
  noEviction: ({ isDefault }: { isDefault: boolean }): string =>
    `Under ${isDefault ? 'the default policy, noeviction' : 'noeviction'}, writes fail once memory is full. Give a cache an LRU or LFU maxmemory-policy; keep noeviction for queues.`,
  evict: { 'volatile-lru': 'Evict keys that have a TTL (volatile-lru)', 'allkeys-lru': 'Evict any key (allkeys-lru)' },

  // conf-maxclients
  defaultMaxclients: `By default a leaking application can open 10,000 connections, each with its buffers. Set maxclients a little above what your applications need.`,
  highMaxclients: `A cap this high lets leaked connections use up the server's memory. Set maxclients a little above what your applications need.`,

  // conf-maxmemory
  noMemoryLimit: ({ limitGb }: { limitGb: number }): string =>
    `With no memory limit, Redis grows until the system swaps or kills it. Set maxmemory, to at most ${limitGb} GB.`,
  highMemoryLimit: ({ limitGb }: { limitGb: number }): string =>
    `Over ${limitGb} GB, snapshots and full syncs are slow and stall clients. Spread the data over smaller instances.`,
  lowerMaxmemory: ({ size }: { size: string }): string => `Lower maxmemory to ${size}`,

  // conf-replication-buffers
  smallBacklog: ({ isDefault }: { isDefault: boolean }): string =>
    `${isDefault ? 'The default backlog of 1 MB' : 'A backlog this small'} overflows during a short disconnection, and the replica then needs a full sync. Raise repl-backlog-size.`,
  setBacklog: ({ size }: { size: string }): string => `Set repl-backlog-size to ${size}`,
  smallReplicaBuffer: ({ size }: { size: string }): string =>
    `A replica that falls this far behind is dropped, and may never finish a sync. Raise the limit to at least ${size}.`,
  raiseReplicaBuffer: 'Raise the output buffer limit for replicas',
};
