import path from 'node:path';
import { type ConfigSources, settingsFor } from '../config/discover';
import type { Settings } from '../settings/settings';
import { addTo } from '../syntax/nodes';
import { discoverFiles, listingOf } from '../workspace/discovery';
import { kindOnDisk } from '../workspace/disk';
import { isSourcePath } from '../workspace/paths';
import type { Project } from '../workspace/project';
import { isInFixture, workspaceRoot } from '../workspace/root';
import { WorkspaceIndex } from './workspace-index';

/** The indexes of one project's workspaces. */
export class Indexes {
  /** When true, a check takes an index as far as it has come. The editor does the rest between requests. */
  isPaused = false;
  /** The folders that the user has opened or named, for files that have no workspace of their own. */
  opened: string[] = [];
  private readonly byRoot = new Map<string, WorkspaceIndex>();

  constructor(private readonly project: Project) {}

  all(): WorkspaceIndex[] {
    return [...this.byRoot.values()];
  }

  /** The index of a file's workspace, up to date unless paused. */
  of(file: string, sources?: ConfigSources): WorkspaceIndex {
    const index = this.find(file, sources);
    if (!this.isPaused) index.complete();
    return index;
  }

  /** Names the files that are about to be checked, since some may be in no index's list. */
  include(files: Iterable<string>, sources?: ConfigSources): void {
    const byIndex = new Map<WorkspaceIndex, string[]>();
    for (const file of files) if (isSourcePath(file)) addTo(byIndex, this.find(file, sources), file);
    for (const [index, own] of byIndex) index.include(own);
  }

  /** A file outside any workspace has only its own folder. */
  private find(file: string, { configFile }: ConfigSources = {}): WorkspaceIndex {
    const { project } = this;
    const root = workspaceRoot(project, file, this.opened);
    const folder = root ?? path.dirname(file);
    const key = `${folder} ${root === undefined} ${configFile}`;
    let index = this.byRoot.get(key);
    if (!index) {
      const isMember = (each: string): boolean =>
        isSourcePath(each) && (root === undefined ? path.dirname(each) === folder : !isInFixture(project, each, root));
      const list = (isAfresh: boolean): string[] => {
        const isDeep = root !== undefined;
        const { files } =
          isDeep && !isAfresh ? listingOf(project, folder) : discoverFiles(folder, isMember, { isDeep });
        const onDisk = files.filter(isMember);
        const unsaved = project
          .bufferedFiles()
          .filter((each) => each.startsWith(`${folder}/`) && isMember(each) && kindOnDisk(each) === 'missing');
        return [...onDisk, ...unsaved].sort();
      };
      const settingsGroup = `settings ${configFile}`;
      const settingsOf = (each: string): Settings | undefined => {
        const found = project.layoutFactOf(settingsGroup, each, () => settingsFor(project, each, { configFile }));
        return 'settings' in found ? found.settings : undefined;
      };
      this.byRoot.set(key, (index = new WorkspaceIndex(project, key, folder, list, settingsOf)));
    }
    return index;
  }

  /** Drops the indexes that have nothing to do with these folders and files. */
  keepOnly(folders: string[], files: string[]): void {
    this.opened = folders;
    const areNested = (a: string, b: string): boolean => `${a}/`.startsWith(`${b}/`) || b.startsWith(`${a}/`);
    for (const [key, { root }] of this.byRoot)
      if (![...folders, ...files].some((each) => areNested(each, root))) this.byRoot.delete(key);
  }

  /** Runs `work` without waiting for the indexes, as for a text that is only being tried. */
  whilePaused<T>(work: () => T): T {
    const wasPaused = this.isPaused;
    this.isPaused = true;
    try {
      return work();
    } finally {
      this.isPaused = wasPaused;
    }
  }
}

const indexesByProject = new WeakMap<Project, Indexes>();

export function indexesOf(project: Project): Indexes {
  if (!indexesByProject.has(project)) indexesByProject.set(project, new Indexes(project));
  return indexesByProject.get(project) as Indexes;
}
