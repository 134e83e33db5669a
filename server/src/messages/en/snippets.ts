export const snippets = {
  /** By pattern, in the order in which they are offered. */
  purposes: {
    client: 'Connect',
    'cache-aside': 'Cache a read',
    invalidate: 'Write, then invalidate',
    'cache-batch': 'Cache many reads',
    'cache-lock': 'Load under a lock',
    'cache-refresh': 'Refresh ahead',
    'cache-warm': 'Warm the cache',
    'cache-local': 'Keep hot keys local',
    'cache-gzip': 'Compress values',
    'hash-buckets': 'Split a big hash',
    key: 'Build a key',
    'scan-delete': 'Delete by pattern',
    'client-cluster': 'Connect to a cluster',
    'client-sentinel': 'Connect by Sentinel',
  },
  row: ({ purpose, client }: { purpose: string; client: string }): string => `${purpose} (${client})`,
};
