import os from 'node:os';
import path from 'node:path';
import { normalizePath } from './paths';
import type { Project } from './project';

/**
 * A file's workspace: the nearest folder with `.git`, or else the outermost with a package.json, or else the first of
 * `opened` that holds it. Never the home folder.
 */
export function workspaceRoot(project: Project, file: string, opened: string[] = []): string | undefined {
  return project.layoutFact(`root ${path.dirname(file)} ${opened.join()}`, () => {
    const home = normalizePath(os.homedir());
    const isBelowHome = (folder: string): boolean => !`${home}/`.startsWith(folder.replace(/\/?$/, '/'));
    const having = (name: string): string[] => project.entriesAbove(file, name).map(path.dirname).filter(isBelowHome);
    const holdsFile = (folder: string): boolean => isBelowHome(folder) && file.startsWith(`${folder}/`);
    return having('.git')[0] ?? having('package.json').at(-1) ?? opened.find(holdsFile);
  });
}
