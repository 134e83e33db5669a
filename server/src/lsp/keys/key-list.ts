import path from 'node:path';
import type { CancellationToken } from 'vscode-languageserver';
import { brokenConfig, CONFIG_FILE_NAME } from '../../config/discover';
import type { WorkspaceIndex } from '../../indexing/workspace-index';
import type { KeyUse } from '../../keyspace/key-use';
import { compareText, type KeyEntry, type Keyspace, storedShape } from '../../keyspace/keyspace';
import { printable } from '../../messages/wording';
import { dependsOnClient } from '../../model/carriers';
import { Lines } from '../../syntax/lines';
import { listingOf } from '../../workspace/discovery';
import { joinPath, relativePath } from '../../workspace/paths';
import type { Project } from '../../workspace/project';
import { isInFixture, workspaceRoot } from '../../workspace/root';
import { toLocation, toRange } from '../convert';
import type { KeyList, ListedKey, ListedProblem, ListedUse } from '../messages';
import type { Session } from '../session';
import { uriOfPath } from '../uris';

/** The keys of every workspace that a folder or an open file belongs to. */
export async function listKeys(session: Session, token: CancellationToken): Promise<KeyList> {
  const { project, settings } = session;
  const { indexes } = session.indexer;
  for (const folder of settings.folders) for (const file of filesToStartFrom(project, folder)) indexes.of(file);
  await session.indexed(token);

  const parts = indexes.all().flatMap((index) => {
    if (!index.workspace) return [];
    const { keyspace, measured } = index.workspace;
    // One workspace can lie in another's folder, and then speaks for its own files.
    const isOwn = ({ file }: KeyUse): boolean =>
      (workspaceRoot(project, file, indexes.opened) ?? index.root) === index.root;
    const nameOf = ({ service }: KeyEntry): string => serviceName(session, service || index.root);
    return {
      keys: keyspace.entries
        .filter(({ uses }) => uses.some(isOwn))
        .map((entry) => ({ ...listedKey(keyspace, entry, nameOf), measured: measured?.of(entry) })),
      unknown: keyspace.unknown.filter(isOwn).map(listedUse),
    };
  });
  const keys = parts.flatMap((part) => part.keys);
  keys.sort((a, b) => compareText(a.service, b.service) || compareText(a.shape, b.shape));
  const unknown = parts.flatMap((part) => part.unknown);

  const setups = indexes.all().map((index) => setupOf(project, index));
  const configs = new Set(setups.flatMap((setup) => setup.configs));
  const configProblems = [...configs].flatMap((file) => problemsIn(project, file));
  const usesRedis = keys.length + unknown.length + configProblems.length > 0 || setups.some((each) => each.hasClient);
  return { keys, unknown, configProblems, usesRedis };
}

/** A folder that is in no repository and no package may hold several, and each is a workspace. */
function filesToStartFrom(project: Project, folder: string): string[] {
  const top = joinPath(folder, 'index.ts');
  const isLoose = workspaceRoot(project, top) === undefined && workspaceRoot(project, top, [folder]) !== undefined;
  return isLoose ? oneFileOfEachFolder(project, folder, listingOf(project, folder).files) : [top];
}

/** The configuration files that apply in a workspace, and whether any of its packages depends on a client. */
function setupOf(project: Project, index: WorkspaceIndex): { configs: string[]; hasClient: boolean } {
  return project.layoutFact(`setup ${index.root}`, () => {
    const files = [joinPath(index.root, 'index.ts'), ...oneFileOfEachFolder(project, index.root, index.listedFiles())];
    return {
      configs: [...new Set(files.flatMap((file) => project.filesAbove(file, CONFIG_FILE_NAME)[0] ?? []))],
      hasClient: files.some((file) => dependsOnClient(project, file)),
    };
  });
}

function oneFileOfEachFolder(project: Project, root: string, files: string[]): string[] {
  const byFolder = new Map(files.map((file) => [path.dirname(file), file]));
  return [...byFolder.values()].filter((file) => !isInFixture(project, file, root));
}

function problemsIn(project: Project, file: string): ListedProblem[] {
  const { text = '', problems = [] } = brokenConfig(project, file) ?? {};
  const lines = new Lines(text);
  return problems.map((problem) => ({
    uri: uriOfPath(file),
    ...toRange(lines, problem).start,
    message: printable(problem.message),
  }));
}

/** Its path in the editor's folder. That folder's own name is needed at its top, and when there are several. */
function serviceName({ settings }: Session, service: string): string {
  const folder = settings.folderOf(`${service}/`) ?? service;
  const isNamed = folder === service || settings.folders.length > 1;
  return printable(relativePath(isNamed ? path.dirname(folder) : folder, service));
}

function listedKey(keyspace: Keyspace, entry: KeyEntry, serviceOf: (entry: KeyEntry) => string): ListedKey {
  const { id, library, type, expiry, ttlSeconds, uses } = entry;
  const literal = uses.flatMap((use) => (use.id === id ? use.literals : [])).findLast(({ start, end }) => end > start);
  return {
    text: literal && { uri: uriOfPath(literal.file), offset: literal.start },
    shape: printable(storedShape(entry)),
    service: serviceOf(entry),
    library,
    maybeSharedWith: [...new Set(keyspace.lookAlikesOf(entry).map(serviceOf))],
    type,
    expiry,
    ttlSeconds,
    isRead: keyspace.isRead(entry),
    uses: uses.map(listedUse),
  };
}

function listedUse(use: KeyUse): ListedUse {
  const { uri, range } = toLocation(use);
  return { uri, ...range.start, command: use.command, access: use.access };
}
