import { Surveys, surveysOf } from '../survey/surveys';
import { Project } from '../workspace/project';
import { Publisher } from './publisher';

const SLICE_MS = 10;
/** After a pass of more steps than this, the trees that it parsed are worth freeing. */
const LONG_PASS_STEPS = 200;

/** Takes a project's surveys forward in slices that are short enough to leave requests their turn. */
export class Surveyor {
  readonly surveys: Surveys;
  private isBusy = false;
  private stepsDone = 0;
  private readonly toldTooLarge = new Set<string>();

  constructor(
    project: Project,
    private readonly publisher: Publisher,
    private readonly onLongPassEnded: () => void,
  ) {
    this.surveys = surveysOf(project);
    this.surveys.isPaused = true;
  }

  /** Differs whenever something has been learnt that may change a file's findings. */
  get version(): number {
    return this.surveys.all().reduce((sum, survey) => sum + (survey.workspace ? 1 : 0) + survey.version, 0);
  }

  /** Does one slice. Returns false when nothing was left to do. */
  work(): boolean {
    const survey = this.surveys.all().find(({ stepsLeft }) => stepsLeft > 0);
    if (!survey) {
      if (this.isBusy) this.finish();
      return false;
    }
    this.isBusy = true;
    for (const end = performance.now() + SLICE_MS; survey.stepsLeft > 0 && performance.now() < end; this.stepsDone++)
      survey.step();
    this.publisher.progress.report(this.stepsDone / (this.stepsDone + survey.stepsLeft));
    return true;
  }

  private finish(): void {
    this.publisher.progress.end();
    for (const { root, isTooLarge } of this.surveys.all()) {
      if (isTooLarge && !this.toldTooLarge.has(root)) this.publisher.tellTooLarge(root);
      if (isTooLarge) this.toldTooLarge.add(root);
    }
    if (this.stepsDone > LONG_PASS_STEPS) this.onLongPassEnded();
    [this.isBusy, this.stepsDone] = [false, 0];
  }
}
