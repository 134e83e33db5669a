import type { Project } from '../workspace/project';

/** An answer, with the files and the topics that it came from. */
interface Answer<T> {
  result: T;
  reads: Set<string>;
  asked: Set<string>;
  /** When it was last known to hold. */
  time: number;
}

/** One question of one analysis. The topics that its answer came from are added to `asked`. */
export interface Question {
  subject: object;
  variant: string;
  asked: Set<string>;
}

/** Costly answers that the analyses of many files share, until one of their files changes or one of their topics has news. */
export class SharedAnswers {
  private answers = new WeakMap<object, Map<string, Answer<unknown>>>();
  /** When each topic, or each file, last had news. */
  private readonly newsTimes = new Map<string, number>();
  private time = 0;

  constructor(private readonly project: Project) {}

  /** What `use` reads and asks counts as part of the answer, since an answer may work some things out late. */
  get<A, T>({ subject, variant, asked }: Question, work: (asked: Set<string>) => A, use: (answer: A) => T): T {
    const answers = this.answers.get(subject) ?? new Map<string, Answer<unknown>>();
    this.answers.set(subject, answers);
    let answer = answers.get(variant) as Answer<A> | undefined;
    if (!answer || !this.holds(answer)) {
      const own = new Set<string>();
      answers.set(variant, (answer = { ...this.project.track(() => work(own)), asked: own, time: this.time }));
    }
    const known = answer;
    known.time = this.time;
    const { result } = this.project.track(() => use(known.result), known.reads);
    this.project.noteReads(known.reads);
    for (const topic of known.asked) asked.add(topic);
    return result;
  }

  noteNews(topics: string[]): void {
    if (topics.length > 0) this.time++;
    for (const topic of topics) this.newsTimes.set(topic, this.time);
  }

  forget(): void {
    this.answers = new WeakMap();
    this.newsTimes.clear();
  }

  private holds({ asked, reads, time }: Answer<unknown>): boolean {
    return time === this.time || [...asked, ...reads].every((topic) => (this.newsTimes.get(topic) ?? 0) <= time);
  }
}
