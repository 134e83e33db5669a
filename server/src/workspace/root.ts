import os from 'node:os';
import path from 'node:path';
import { foldersAbove, joinPath, normalizePath } from './paths';
import type { Project } from './project';

/**
 * A file's workspace: the nearest folder with `.git`, or else the outermost with a package.json, or else the first of
 * `opened` that holds it. Never the home folder.
 */
export function workspaceRoot(project: Project, file: string, opened: string[] = []): string | undefined {
  return project.layoutFact(`root ${path.dirname(file)} ${opened.join()}`, () => {
    const home = normalizePath(os.homedir());
    const folders = [...foldersAbove(file)].filter((folder) => !`${home}/`.startsWith(folder.replace(/\/?$/, '/')));
    const having = (name: string): string[] =>
      folders.filter((folder) => project.kind(joinPath(folder, name)) !== 'missing');
    return having('.git')[0] ?? having('package.json').at(-1) ?? opened.find((folder) => folders.includes(folder));
  });
}
