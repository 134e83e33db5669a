import path from 'node:path';
import { type ConfigSources, settingsFor } from '../config/discover';
import type { Settings } from '../config/settings';
import { discoverFiles, listingOf } from '../workspace/discovery';
import { kindOnDisk } from '../workspace/disk';
import { isSourcePath } from '../workspace/paths';
import type { Project } from '../workspace/project';
import { workspaceRoot } from '../workspace/root';
import { Survey } from './survey';

/** The surveys of one project's workspaces. */
export class Surveys {
  /** When true, a check takes a survey as far as it has come. The editor does the rest between requests. */
  isPaused = false;
  /** The folders that the user has opened or named, for files that have no workspace of their own. */
  opened: string[] = [];
  private readonly byRoot = new Map<string, Survey>();

  constructor(private readonly project: Project) {
    project.onChange((file, isLayoutChange) => {
      for (const survey of this.all()) survey.changed(file, isLayoutChange);
    });
  }

  all(): Survey[] {
    return [...this.byRoot.values()];
  }

  /** The survey of a file's workspace. A file outside any has only its own folder. */
  of(file: string, { configFile }: ConfigSources = {}): Survey {
    const { project } = this;
    const root = workspaceRoot(project, file, this.opened);
    const folder = root ?? path.dirname(file);
    const key = `${folder} ${root === undefined} ${configFile}`;
    let survey = this.byRoot.get(key);
    if (!survey) {
      const isMember = (each: string): boolean =>
        isSourcePath(each) && (root !== undefined || path.dirname(each) === folder);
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
      this.byRoot.set(key, (survey = new Survey(project, folder, list, settingsOf)));
    }
    if (!this.isPaused) survey.complete();
    return survey;
  }

  /** Drops the surveys that have nothing to do with these folders and files. */
  keepOnly(folders: string[], files: string[]): void {
    this.opened = folders;
    const areNested = (a: string, b: string): boolean => `${a}/`.startsWith(`${b}/`) || b.startsWith(`${a}/`);
    for (const [key, { root }] of this.byRoot)
      if (![...folders, ...files].some((each) => areNested(each, root))) this.byRoot.delete(key);
  }

  /** Runs `work` without waiting for the surveys, as for a text that is only being tried. */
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

const surveysByProject = new WeakMap<Project, Surveys>();

export function surveysOf(project: Project): Surveys {
  if (!surveysByProject.has(project)) surveysByProject.set(project, new Surveys(project));
  return surveysByProject.get(project) as Surveys;
}
