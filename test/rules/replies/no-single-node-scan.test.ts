import { IOREDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const on = (type: string, body: string) =>
  `import Redis, { Cluster } from 'ioredis';\nexport async function list(client: ${type}) {\n  ${body}\n}`;
const nodeRedis = (body: string) =>
  `import { createCluster } from 'redis';\nconst cluster = createCluster({ rootNodes: [] });\nexport const list = async () => ${body};`;

testRule('no-single-node-scan', {
  hits: {
    'an ioredis cluster': {
      clients: IOREDIS,
      code: on('Cluster', `return client.«scan»('0', 'MATCH', 'shop:*', 'COUNT', 100);`),
      fixed: `scanMasters(client, '0', 'MATCH', 'shop:*', 'COUNT', 100)`,
      manual: true,
    },
    'a node-redis 5 cluster': {
      clients: ['redis5'],
      code: nodeRedis(`cluster.«scan»('0', { MATCH: 'shop:*' })`),
      fixed: `scanMasters(cluster, '0', { MATCH: 'shop:*' })`,
    },
    'a client that may be a cluster': {
      code: on('Redis | Cluster', `return client.«scan»(0);`),
      fixed: 'scanMasters(client, 0)',
    },
    'a configured cluster': {
      config: { redis: { cluster: true } },
      code: on('Redis', `return client.«scan»(0);`),
      fixed: 'scanMasters(client, 0)',
    },
    'a numeric cursor': on('Cluster', `const [next] = await client.«scan»(0);\n  return Number(next);`),
    'a raw command': on('Cluster', `return client.«call»('SCAN', 0);`),
  },
  quiet: {
    'a single server': on('Redis', `return client.scan(0);`),
    'each master': on('Cluster', `return client.nodes('master').map((node) => node.scan(0));`),
    'one key': on('Cluster', `return client.hscan('a:b', 0);`),
    'a branch for single servers': on(
      'Redis | Cluster',
      `if (client instanceof Cluster) return;\n  return client.scan(0);`,
    ),
    'a helper for nodes': `${on('Redis | Cluster', `return client.scan(0);`)}\nexport const all = (c: Cluster) => c.nodes('master').map(list);`,
    'a client that spans the cluster': { clients: ['redis6'], code: nodeRedis(`cluster.scan('0')`) },
    'a node of node-redis': {
      clients: ['redis5'],
      code: nodeRedis(`(await cluster.nodeClient(cluster.masters[0])).scan('0')`),
    },
  },
});
