import { indexesOf } from '../../server/src/indexing/indexes';
import type { KeyEntry } from '../../server/src/keyspace/keyspace';
import { lintFile } from '../../server/src/linter';
import { Project } from '../../server/src/workspace/project';
import { makeWorkspace } from '../support/workspace';
import type { Files } from './applications';

/** An application on disk, and a project that has read nothing of it. */
export function start(files: Files) {
  const workspace = makeWorkspace(files);
  const project = new Project();
  const indexes = indexesOf(project);
  const index = indexes.whilePaused(() => indexes.of(workspace.path('redis.ts')));
  const local = <T>(value: T): T =>
    JSON.parse(JSON.stringify(value).replaceAll(`${workspace.root}/`, '').replaceAll(workspace.root, '.')) as T;

  function findingsIn(name: string) {
    const result = lintFile(project, workspace.path(name));
    if (result.status === 'skipped') throw new Error(`${name} is skipped: ${result.reason}`);
    if (result.status !== 'checked') return [];
    const findings = result.findings.map(({ rule, severity, message, start, end, related, fixes }) => {
      return { file: name, rule, severity, message, start, end, related, isSafe: fixes().some(({ safe }) => safe) };
    });
    if (result.failures[0]) throw result.failures[0].error;
    return local(findings);
  }

  function keys(): KeyEntry[] {
    index.complete();
    return local(index.workspace?.keyspace.entries ?? []);
  }

  /** With every position. */
  const answers = (names = Object.keys(files)) => ({ findings: names.flatMap(findingsIn), keys: keys() });
  return { workspace, project, indexes, index, findingsIn, answers };
}

export type Answers = ReturnType<ReturnType<typeof start>['answers']>;

/** What is said of which file and key, without positions and wording. */
export function essenceOf({ findings, keys }: Answers, nameOf = (file: string) => file): string[] {
  return [
    ...findings.map(({ file, rule, severity }) => `${nameOf(file)} ${rule} ${severity}`),
    ...keys.map(({ shape, type, expiry, ttlSeconds }) => `${shape} ${type} ${expiry} ${ttlSeconds}`.trim()),
    ...keys.flatMap(({ shape, uses }) => uses.map(({ file, command }) => `${nameOf(file)} ${command} ${shape}`)),
  ].sort();
}
