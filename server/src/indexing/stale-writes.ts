import type { ts } from 'ts-morph';
import type { Fill, StaleWrite } from '../keyspace/copies';
import type { Keyspace } from '../keyspace/keyspace';
import { type Application, callsIn } from '../patterns/records/application';
import { recordCallAt } from '../patterns/records/record-calls';
import { type RecordWrite, staleWritesOf } from '../patterns/records/stale-writes';
import { Evaluator } from '../resolve/evaluator';
import type { Outside } from '../resolve/resolved';
import { createResolver } from '../resolve/resolver';
import { isSoundCall } from '../syntax/half-typed';
import { isInvocation } from '../syntax/nodes';
import { fileOfSlot, nodeAt, type Slot, slotOf } from '../syntax/slots';
import type { Project } from '../workspace/project';

const MAY_WRITE = /\.\s*(?:create|insert|bulkCreate|update|upsert|delete|destroy|remove|soft[DR]|save|find\w+And)/;

/** As little of a fill as finds it again. */
export interface FillOutline {
  call: Slot;
  id: string | undefined;
}

interface Surroundings {
  outside: Outside;
  keyspace(): Keyspace;
  fills: () => FillOutline[];
  /** The served files that have a word. */
  filesNaming: (word: string) => string[];
  isScript: (tree: ts.SourceFile) => boolean;
}

/** The database writes that leave a cache stale. Most are in files that have nothing else to do with Redis. */
export class StaleWrites {
  constructor(
    private readonly project: Project,
    private readonly id: string,
    private readonly surroundings: Surroundings,
  ) {}

  in(file: string): StaleWrite[] {
    if (this.surroundings.fills().length === 0) return [];
    return this.project.memo.ask(`${this.id} stale in ${file}`, () =>
      this.all().filter(({ call }) => fileOfSlot(call) === file),
    );
  }

  /** The files that have one. */
  files(): string[] {
    try {
      return this.all().map(({ call }) => fileOfSlot(call));
    } catch {
      // The check of a file meets the same failure, and reports it.
      return [];
    }
  }

  /** A repository's caller need not name the model, so no word of a file tells that it has none. */
  private all(): StaleWrite[] {
    return this.remembered('stale writes', () => this.surroundings.fills().flatMap((fill) => this.causedBy(fill)));
  }

  private causedBy({ call, id }: FillOutline): StaleWrite[] {
    return this.remembered(`stale ${call} ${id}`, () => {
      const keyspace = this.surroundings.keyspace();
      const fill = keyspace.fills.find((each) => each.call === call && each.id === id);
      return fill ? staleWritesOf(this.application(), keyspace, fill, this.writesNear(fill)) : [];
    });
  }

  private writesNear({ copies }: Fill): RecordWrite[] {
    const files = new Set(copies.flatMap(({ words }) => words.flatMap(this.surroundings.filesNaming)));
    return [...files].flatMap((file) => this.writesIn(file));
  }

  private writesIn(file: string): RecordWrite[] {
    const { project } = this;
    return this.remembered(`record writes ${file}`, () => {
      const tree = MAY_WRITE.test(project.text(file) ?? '') ? project.tree(file) : undefined;
      if (!tree || this.surroundings.isScript(tree)) return [];
      const application = this.application();
      return callsIn(tree).flatMap((node) => {
        const found = recordCallAt(application, node);
        return found && found.action !== 'reads' && isSoundCall(node) ? { ...found, call: slotOf(node) } : [];
      });
    });
  }

  private remembered<T>(question: string, find: () => T): T {
    const { memo } = this.project;
    const key = `${this.id} ${question}`;
    return memo.ask(key, () => memo.of(key, find).value);
  }

  /** With a resolver of its own, so that the result in hand rests on all that it reads. */
  private application(): Application {
    const { project } = this;
    const { outside, filesNaming, isScript } = this.surroundings;
    const plain = { project, outside: undefined, isOpaque: () => false, isAlike: () => false, variant: '' };
    return {
      resolver: createResolver(plain, 'annotations'),
      evaluator: new Evaluator(createResolver(plain, 'assignments')),
      outside,
      filesNaming,
      isScript,
      tree: (file) => project.tree(file),
      callAt(slot) {
        const tree = project.tree(fileOfSlot(slot));
        const node = tree && nodeAt(tree, slot);
        return node && isInvocation(node) ? node : undefined;
      },
    };
  }
}
