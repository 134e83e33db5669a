import { Indexes, indexesOf } from '../indexing/indexes';
import { Project } from '../workspace/project';
import { Publisher } from './publisher';

const SLICE_MS = 10;
/** After an update that parsed more files than this, their trees are worth freeing. */
const MANY_PARSES = 50;

/** Takes a project's indexes forward in slices that are short enough to leave requests their turn. */
export class Indexer {
  readonly indexes: Indexes;
  private isBusy = false;
  private parsesBefore = 0;
  private readonly toldTooLarge = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly publisher: Publisher,
    private readonly onLongPassEnded: () => void,
  ) {
    this.indexes = indexesOf(project);
    this.indexes.isPaused = project.memo.notesFunctions = true;
  }

  /** Does one slice. Returns false when nothing was left to do. */
  work(): boolean {
    const index = this.indexes.all().find(({ isUpToDate }) => !isUpToDate);
    if (!index) {
      if (this.isBusy) this.finish();
      return false;
    }
    this.isBusy = true;
    let share = 0;
    for (const end = performance.now() + SLICE_MS; !index.isUpToDate && performance.now() < end;) share = index.step();
    this.publisher.progress.report(share);
    return true;
  }

  private finish(): void {
    this.publisher.progress.end();
    for (const { root, isTooLarge } of this.indexes.all()) {
      if (isTooLarge && !this.toldTooLarge.has(root)) this.publisher.tellTooLarge(root);
      if (isTooLarge) this.toldTooLarge.add(root);
    }
    if (this.project.parseCount - this.parsesBefore > MANY_PARSES) this.onLongPassEnded();
    [this.isBusy, this.parsesBefore] = [false, this.project.parseCount];
  }
}
