import os from 'node:os';
import path from 'node:path';
import { normalizePath } from './paths';
import type { Project } from './project';

const AMONG_TESTS = /\/(?:tests?|fixtures?|__(?:tests|fixtures)__)\//;

/**
 * A file's workspace: the nearest folder with `.git`, or else the outermost with a package.json, or else the first of
 * `opened` that holds it. Never the home folder. A package among that workspace's tests is a workspace of its own.
 */
export function workspaceRoot(project: Project, file: string, opened: string[] = []): string | undefined {
  return project.layoutFact(`root ${path.dirname(file)} ${opened.join()}`, () => {
    const home = normalizePath(os.homedir());
    const isBelowHome = (folder: string): boolean => !`${home}/`.startsWith(folder.replace(/\/?$/, '/'));
    const having = (name: string): string[] => project.entriesAbove(file, name).map(path.dirname).filter(isBelowHome);
    const holdsFile = (folder: string): boolean => isBelowHome(folder) && file.startsWith(`${folder}/`);
    const root = having('.git')[0] ?? having('package.json').at(-1) ?? opened.find(holdsFile);
    const isFixture = (folder: string): boolean =>
      folder.startsWith(`${root}/`) && AMONG_TESTS.test(folder.slice(root?.length));
    return having('package.json').findLast(isFixture) ?? root;
  });
}

/** Whether a file under a workspace's root belongs to a package among its tests. */
export function isInFixture(project: Project, file: string, root: string): boolean {
  return AMONG_TESTS.test(file.slice(root.length)) && (workspaceRoot(project, file)?.length ?? 0) > root.length;
}
