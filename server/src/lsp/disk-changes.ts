import path from 'node:path';
import { isLintable } from '../linter';
import { indexesOf } from '../indexing/indexes';
import { isTouchedSince, kindOnDisk } from '../workspace/disk';
import { isInNodeModules, isRedisConfPath } from '../workspace/paths';
import { Project } from '../workspace/project';

/** These change answers that never looked for them, or that no longer remember having looked. */
const SETTINGS_FILE =
  /\/(?:(?:package(?:-lock)?|redis-lint(?:-measured)?|[jt]sconfig[^/]*)\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?)$/;
/** File systems round their times. */
const CLOCK_SLACK_MS = 2000;

/** Tells the project of what has changed on disk, by a watcher's word or by looking. */
export class DiskChanges {
  hasWatcher = false;
  /** Set when files may have come or gone. */
  shouldList = false;
  shouldLook = false;
  private lastLook = Date.now();

  constructor(
    private readonly project: Project,
    private readonly onChange: (file: string, isLayoutChange: boolean) => void,
  ) {}

  reported(file: string): void {
    const isListed = indexesOf(this.project)
      .all()
      .some((index) => index.lists(file));
    const isOwn = !isInNodeModules(file) && !file.includes('/.git/');
    if (isListed || this.project.concerns(file) || (isOwn && SETTINGS_FILE.test(file))) this.change(file, isListed);
    else if (isOwn && isRedisConfPath(file)) this.onChange(file, false);
    // A build's output is not listed, and so costs no more than a listing.
    const mayListOthers = isLintable(file) || path.basename(file) === '.gitignore' || kindOnDisk(file) !== 'file';
    this.shouldList ||= isOwn && !isListed && mayListOthers;
  }

  /** Returns whether files may have come or gone. */
  catchUp(): boolean {
    const indexes = indexesOf(this.project).all();
    if (this.shouldLook) for (const file of this.project.outdated()) this.change(file, false);
    if (this.shouldLook && !this.hasWatcher) {
      const since = this.lastLook - CLOCK_SLACK_MS;
      [this.lastLook, this.shouldList] = [Date.now(), true];
      for (const file of indexes.flatMap((index) => index.listedFiles()))
        if (!this.project.isBuffered(file) && isTouchedSince(file, since)) this.change(file, true);
    }
    const { shouldList } = this;
    this.shouldList = this.shouldLook = false;
    for (const index of shouldList ? indexes : []) {
      const strays = index.strayFiles();
      for (const file of strays) this.change(file, false);
      if (strays[0] !== undefined) this.onChange(strays[0], this.project.layoutChanged());
    }
    return shouldList;
  }

  private change(file: string, wasThere: boolean): void {
    // The project takes a file that it does not remember for a new one, which may alter any answer.
    if (wasThere && !this.project.concerns(file)) this.project.kind(file);
    this.onChange(file, this.project.changed(file));
  }
}
