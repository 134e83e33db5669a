const LOSSES = {
  count: 'the scan takes ten entries at a time',
  filter: 'the scan returns everything',
  condition: 'the write always happens',
  effect: 'it has no effect',
  expiry: 'the key never expires',
};

export interface Absent {
  client: string;
  name: string;
  own?: string;
}

function written(option: string, isBare: boolean): string {
  if (!isBare) return `${option} in this spelling`;
  return option === 'MATCH' ? 'a bare pattern' : 'a bare number as TTL';
}

export const connections = {
  // max-retries
  retriedWrite: ({ command }: { command: string }): string =>
    `When ${command} times out it has usually run, so retrying it repeats the write and adds load to a struggling server. Let it fail, or retry only reads and deletes.`,
  manyRetries: ({
    count,
    isDefault,
    option,
    limit,
  }: {
    count: number;
    isDefault: boolean;
    option: string;
    limit: number;
  }): string => {
    const amount = count === Infinity ? 'without limit' : `${count} times${isDefault ? ' by default' : ''}`;
    return `This client retries a command ${amount}, so requests pile up while Redis is down. Set ${option} to ${limit} or less.`;
  },
  setRetries: ({ option, limit }: { option: string; limit: number }): string => `Set ${option} to ${limit}`,

  // no-client-per-request
  leakedConnection: ({ kind }: { kind: 'subscriber' | 'store' }): string =>
    kind === 'store'
      ? 'Each request makes a session store with a connection that is never closed, until Redis refuses new clients. Make the store once.'
      : 'Each run opens a subscriber that is never closed, until Redis refuses new clients. Close it when the work ends, or share one.',
  leakedQueue:
    'Each run makes a queue with a connection that is never closed, until Redis refuses new clients. Make the queue once, or close it.',
  clientPerUse: ({ occasion }: { occasion: 'request' | 'iteration' | 'call' }): string =>
    `A new client for each ${occasion} pays for a connection every time, and under load uses up the server's connections. Make one client and share it.`,
  clientPerContainer:
    "Each request makes anew what keeps this client, and so opens another connection, which under load uses up the server's. Keep the client at module level.",
  madeForRequest: 'Made for each request here',

  // require-close
  leftOpen:
    'This path leaves the connection open, so they pile up until Redis refuses new clients. Close the client on every path, as in a finally block.',
  leftOpenOnError:
    'When this fails, the connection stays open, so they pile up until Redis refuses new clients. Close the client in a finally block.',
  neverClosed:
    'Each run opens a connection that is never closed, until Redis refuses new clients. Close the client in a finally block.',

  // no-unknown-client-api
  absentMethod: ({ client, name, own }: Absent): string =>
    `${client} has no method ${name}, so this call throws. ${own ? `Use ${own}.` : 'Remove it, or install a client that has it.'}`,
  absentExport: ({ client, name, own }: Absent): string =>
    `${client} does not export ${name}, so this throws. ${own ? `Use ${own}.` : 'Install a version that has it, or do without.'}`,
  absentPromise: ({ client, command }: { client: string; command: string }): string =>
    `${client} returns no promise, so this gets a boolean in place of the reply to ${command}. Pass a callback, or promisify the method.`,
  absentCallback: ({ client, name }: { client: string; name: string }): string =>
    `${client} never calls a callback, so a promisified ${name} never settles. Call ${name} itself, which returns a promise.`,
  absentProperty: ({ client, name, own }: Absent): string =>
    `${client} has no property ${name}, so this is undefined whether or not it is connected. ${own ? `Use ${own}.` : 'Remove the test.'}`,
  absentEvent: ({ client, name }: Absent): string =>
    `${client} never emits '${name}', so this listener does not run. Pass it to the call that subscribes, where it gets the message and then the channel.`,
  absentListener: ({ client, name }: Absent): string =>
    `${client} gives messages only to the listener that ${name} is passed, so these are lost. Pass one after the channel.`,
  absentPairs: ({ client }: { client: string }): string =>
    `${client} gives a batch's replies as they are, not as [error, reply] pairs, so this does not get the reply. Use the element itself.`,
  replyTakenHere: 'Used as the reply here',
  respellMethod: ({ own }: { own: string }): string => `Call ${own}`,

  // no-ignored-argument
  ignoredCallback: ({ client }: { client: string }): string =>
    `${client} never calls a callback, so the code in it does not run. Await the promise that the call returns.`,
  misspeltCacheTtl: ({ module, takes }: { module: string; takes: 'object' | 'number' }): string =>
    takes === 'object'
      ? `${module} drops a TTL that is a plain number, so the entry gets the default or never expires. Pass { ttl }, in seconds.`
      : `${module} does not read { ttl }, so the entry is not stored or never expires. Pass a number, in milliseconds.`,
  droppedRouteTtl: ({ module }: { module: string }): string =>
    `Nest hands this TTL on as a number, which ${module} drops, so the route gets the default. Use a store made for this cache-manager.`,
  unreadStore:
    'Since cache-manager 6 and @nestjs/cache-manager 3, "store" is ignored, so this cache stays in memory. Pass "stores", as a list.',
  unreadUri: 'Since version 5 Keyv ignores an address, so this cache stays in memory. Pass a store from @keyv/redis.',
  rejectedOption: ({
    client,
    option,
    isBare,
    command,
    example,
  }: {
    client: string;
    option: string;
    isBare: boolean;
    command: string;
    example: string;
  }): string => `${client} does not take ${written(option, isBare)}, so ${command} fails. Write ${example}.`,
  droppedOption: ({
    client,
    option,
    isBare,
    loss,
    example,
  }: {
    client: string;
    option: string;
    isBare: boolean;
    loss: keyof typeof LOSSES;
    example: string;
  }): string => `${client} drops ${written(option, isBare)}, so ${LOSSES[loss]}. Write ${example}.`,
  droppedItems: ({
    client,
    kind,
    command,
  }: {
    client: string;
    kind: 'field' | 'key' | 'item';
    command: string;
  }): string => `${client} passes only the first ${kind} to ${command} and drops the rest. Pass them in one array.`,
  looseScore: ({ client }: { client: string }): string =>
    `${client} does not take a score and a member as separate arguments, so ZADD throws. Write { score, value }.`,
  ignoredAddress: ({ client }: { client: string }): string =>
    `${client} ignores an address that is not in an options object, and connects to localhost. Write { url }.`,
  ignoredClientOptions: ({
    client,
    options,
    losesAddress,
  }: {
    client: string;
    options: { name: string; own?: string[] }[];
    losesAddress: boolean;
  }): string => {
    const names = options.map(({ name }) => name).join(', ');
    const effect = losesAddress ? 'it may connect to localhost instead' : 'its default applies';
    const remedy = options
      .map(({ name, own }) => {
        if (own) return `use ${own.join('.')}`;
        return name === 'url' ? 'pass the URL as the first argument' : `remove ${name}`;
      })
      .join(', ');
    return `${client} ignores ${names} here, so ${effect}. ${remedy.charAt(0).toUpperCase()}${remedy.slice(1)}.`;
  },
  respellOptions: 'Respell the options',
  passAddressAsOption: 'Pass the address as an option',
  passAsArray: 'Pass them in one array',

  // require-dedicated-connection
  sharedSubscriber: ({ command, other }: { command: string; other: string }): string =>
    `After ${command} a connection takes no ordinary commands, so this file's ${other} on the same client fails. Subscribe on a duplicate().`,
  sharedBlocker: ({ command, other }: { command: string; other: string }): string =>
    `${command} holds the connection while it waits, so this file's ${other} on the same client waits too. Block on a duplicate().`,
  sharedWatch:
    "WATCH belongs to the connection, so another request's EXEC or UNWATCH on this shared client cancels it and updates get lost. Use a Lua script, or a connection for each transaction.",

  // require-error-listener
  unheardErrorCrashes: "With no 'error' listener, a lost connection crashes the process. Add one.",
  unheardErrorIsPrinted: "With no 'error' listener, a lost connection is only printed, past your logger. Add one.",
  listenerThrows:
    'Nothing catches what an error listener throws, so any connection error ends the process. Log the error, and let the client reconnect.',
  logInstead: 'Log the error instead',
  addErrorListener: "Add an 'error' listener",

  // require-reconnect
  givesUp: ({ option }: { option: string }): string =>
    `Once ${option} gives up, the client stays closed after Redis is back, and every command fails until a restart. Always return a delay, and limit how long commands wait instead.`,

  // require-timeout
  noTimeout: ({ option, whileOffline }: { option: string; whileOffline?: string }): string =>
    whileOffline
      ? `With no command timeout, every request that needs Redis hangs while a node stalls. Set ${option}, and ${whileOffline} for when no node can be reached.`
      : `With no command timeout, every request that needs Redis hangs while Redis cannot be reached. Set ${option}.`,
  addTimeout: ({ milliseconds }: { milliseconds: number }): string => `Add a ${milliseconds} ms timeout`,

  // unchecked-call
  unchecked: ({ method, count, isJavaScript }: { method: string; count: number; isJavaScript: boolean }): string =>
    `${method} looks like a Redis command, but no client is seen to reach its receiver, so ${count === 1 ? 'this call is' : `${count} calls on it are`} not checked. ` +
    `Give the receiver its client's type${isJavaScript ? ' in JSDoc' : ''}, or name its source under "clients" in redis-lint.json.`,

  // require-connect
  neverConnected:
    'Nothing connects this client, so its commands fail with "The client is closed". Await its connect() first.',
  addConnect: 'Connect the client',
};
