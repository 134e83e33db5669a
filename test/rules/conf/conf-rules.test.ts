import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../../server/src/fixes/edits/edit';
import { lintText } from '../../support/lint';

function findingsOf(rule: string, text: string, config = {}) {
  return lintText(text, { file: 'redis.conf', config }).findings.filter((finding) => finding.rule === rule);
}

/** A hit is a file with its one finding between « and », the severity, and the file after the first fix, if any. */
function testConfRule(rule: string, hits: [string, string, string?][], quiet: string[]) {
  describe.each(['\n', '\r\n'])(`${rule} with %j`, (newline) => {
    const saved = (text: string) => `${text}\n`.replaceAll('\n', newline);
    it.each(hits)('reports %j', (marked, severity, fixed) => {
      const text = saved(marked).replace(/[«»]/g, '');
      const [finding, ...others] = findingsOf(rule, text);
      expect(others).toEqual([]);
      const { start, end } = finding;
      expect(`${text.slice(0, start)}«${text.slice(start, end)}»${text.slice(end)}`).toBe(saved(marked));
      expect(finding.severity).toBe(severity);
      const fixedTexts = finding.fixes().map(({ edits }) => applyEdits(text, edits));
      expect(fixedTexts[0]).toBe(fixed && saved(fixed));
      for (const each of fixedTexts) expect(findingsOf(rule, each)).toEqual([]);
    });
    it.each(quiet)('is quiet on %j', (text) => expect(findingsOf(rule, saved(text))).toEqual([]));
  });
}

testConfRule(
  'conf-maxmemory',
  [
    ['maxmemory «8gb»', 'warning', 'maxmemory 6gb'],
    ['maxmemory 1gb\n\tMAXMEMORY  «"7G"» ', 'warning', 'maxmemory 1gb\n\tMAXMEMORY  6gb '],
    ['include base.conf\nmaxmemory «6442450945»', 'warning', 'include base.conf\nmaxmemory 6gb'],
    ['maxmemory «0»', 'info'],
    ['# maxmemory 2gb\n«port» 6379', 'info'],
  ],
  [
    'maxmemory 6gb',
    'maxmemory 6442m',
    'maxmemory 8gb\nmaxmemory 100mb',
    'maxmemory ${MEMORY}',
    'maxmemory "8gb',
    'port 6379\ninclude memory.conf',
    '[program:redis]\ncommand=redis-server\nuser=redis',
    'vm.overcommit_memory = 1',
    '',
  ],
);

it.each([
  ['conf-eviction-policy', 'maxmemory 2gb'],
  ['conf-appendfsync', 'appendonly yes\nappendfsync always'],
  ['conf-dangerous-commands', 'port 6379\nappendonly yes'],
])('leaves %s, whose fix can lose data, out of bulk fixing', (rule, text) => {
  const [finding] = findingsOf(rule, text);
  expect(new Set(finding.fixes().map(({ isManual }) => isManual))).toEqual(new Set([true]));
});

it('follows the configured memory limit, in whole units', () => {
  const [finding] = findingsOf('conf-maxmemory', 'maxmemory 2gb', { limits: { maxMemoryGb: 1.5 } });
  expect(applyEdits('maxmemory 2gb', finding.fixes()[0].edits)).toBe('maxmemory 1536mb');
});

testConfRule(
  'conf-eviction-policy',
  [
    ['«maxmemory» 2gb\nport 1', 'info', 'maxmemory 2gb\nmaxmemory-policy volatile-lru\nport 1'],
    ['maxmemory 2gb\nmaxmemory-policy «NoEviction»', 'info', 'maxmemory 2gb\nmaxmemory-policy volatile-lru'],
  ],
  [
    'maxmemory 2gb\nmaxmemory-policy allkeys-lfu',
    'maxmemory-policy noeviction\nmaxmemory-policy volatile-ttl',
    'maxmemory 0',
    'port 6379',
    'maxmemory 2gb\ninclude policy.conf',
  ],
);

testConfRule(
  'conf-appendfsync',
  [
    ['appendonly yes\nappendfsync «always»', 'warning', 'appendonly yes\nappendfsync everysec'],
    [`appendfsync «'ALWAYS'»\nAppendOnly "Yes"`, 'warning', 'appendfsync everysec\nAppendOnly "Yes"'],
    ['appendonly yes\nappendfsync «no»', 'info', 'appendonly yes\nappendfsync everysec'],
  ],
  [
    'appendfsync always',
    'appendonly yes',
    'appendonly yes\nappendfsync always\nappendonly no',
    'appendonly yes\nappendfsync always\nappendfsync everysec',
    'appendonly yes\n  # appendfsync always',
  ],
);

testConfRule(
  'conf-maxclients',
  [
    ['«port» 6379', 'info'],
    ['maxclients «1000000»', 'info'],
  ],
  ['maxclients 10000', 'maxclients 1000000\nmaxclients 500', 'port 6379\ninclude limits.conf'],
);

const LIMIT = 'client-output-buffer-limit';

testConfRule(
  'conf-replication-buffers',
  [
    ['repl-backlog-size «1mb»', 'info', 'repl-backlog-size 64mb'],
    ['«slaveof» primary 6379', 'info', 'slaveof primary 6379\nrepl-backlog-size 64mb'],
    ['«cluster-enabled» yes', 'info', 'cluster-enabled yes\nrepl-backlog-size 64mb'],
    [
      `${LIMIT} slave «32mb» 8mb 60\n${LIMIT} normal 0 0 0`,
      'info',
      `${LIMIT} slave 256mb 64mb 60\n${LIMIT} normal 0 0 0`,
    ],
    [`${LIMIT} normal 0 0 0 Replica 0 «8mb» 60`, 'info', `${LIMIT} normal 0 0 0 Replica 0 64mb 60`],
  ],
  [
    'port 6379',
    'cluster-enabled no',
    'replicaof no one',
    'replicaof primary 6379\nrepl-backlog-size 64mb',
    'replicaof primary 6379\ninclude replication.conf',
    `${LIMIT} replica 0 0 0`,
    `${LIMIT} pubsub 32mb 8mb 60`,
    `${LIMIT} slave 1mb 1mb 1\n${LIMIT} replica 256mb 64mb 60`,
  ],
);

const NO_KEYS = 'rename-command KEYS ""';
const NO_FLUSH = 'rename-command FLUSHALL ""\nrename-command FLUSHDB ""';

testConfRule(
  'conf-dangerous-commands',
  [
    ['«port» 6379', 'info', `port 6379\n${NO_KEYS}\n${NO_FLUSH}`],
    [`«rename-command» keys ''\nport 1`, 'info', `rename-command keys ''\n${NO_FLUSH}\nport 1`],
    ['«user» default on +@all -@dangerous +keys', 'info', `user default on +@all -@dangerous +keys\n${NO_KEYS}`],
    ['«user» app on >secret +get', 'info', `user app on >secret +get\n${NO_KEYS}\n${NO_FLUSH}`],
    [
      'user default off\n«user» app on >secret +@read',
      'info',
      `user default off\nuser app on >secret +@read\n${NO_KEYS}`,
    ],
  ],
  [
    `${NO_KEYS}\n${NO_FLUSH}`,
    `rename-command Keys 7f3a9c\n${NO_FLUSH}`,
    'user default on nopass ~* +@all -@dangerous',
    'user default on allcommands -KEYS -flushall -flushdb',
    'user default off\nuser admin on >one +@all\nuser app on >two +@all -@dangerous',
    'port 6379\naclfile users.acl',
    'port 6379\ninclude security.conf',
  ],
);
