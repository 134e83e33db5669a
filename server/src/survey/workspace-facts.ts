import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '../config/settings';
import type { KeyUse } from '../keyspace/key-use';
import { Keyspace } from '../keyspace/keyspace';
import { contextOf, type Workspace } from '../model/context';
import type { FileModel } from '../model/file-model';
import { keyUsesIn } from '../patterns/keys/key-uses';
import { isSoundCall } from '../syntax/half-typed';
import type { Project } from '../workspace/project';

/** What one file adds to the knowledge of its workspace. Plain data. */
interface FileFacts {
  uses: KeyUse[];
  commands: Set<string>;
}

/** The facts of the files that have been read, and the answers over all of them. */
export class WorkspaceFacts implements Workspace {
  private readonly byFile = new Map<string, FileFacts>();
  /** For each word that has been asked about. */
  private readonly mentions = new Map<string, Set<string>>();
  private derived: { keyspace?: Keyspace; commands?: Set<string> } = {};

  constructor(private readonly project: Project) {}

  /** Takes a file's facts from its model, or with none forgets them. Returns whether they changed. */
  set(file: string, source?: { model: FileModel; settings: Settings }): boolean {
    const facts = source && !source.settings.isTestFile ? factsIn(source.model, source.settings) : undefined;
    let hasNewWords = false;
    for (const [word, files] of this.mentions) {
      const had = files.delete(file);
      if (facts && this.mentionsWord(file, word)) files.add(file);
      hasNewWords ||= had !== files.has(file);
    }
    if (isDeepStrictEqual(facts, this.byFile.get(file))) return hasNewWords;
    if (facts) this.byFile.set(file, facts);
    else this.byFile.delete(file);
    this.derived = {};
    return true;
  }

  get keyspace(): Keyspace {
    return (this.derived.keyspace ??= new Keyspace([...this.byFile.values()].flatMap(({ uses }) => uses)));
  }

  sends(command: string): boolean {
    this.derived.commands ??= new Set([...this.byFile.values()].flatMap(({ commands }) => [...commands]));
    return this.derived.commands.has(command);
  }

  filesMentioning(word: string): string[] {
    const files =
      this.mentions.get(word) ?? new Set([...this.byFile.keys()].filter((file) => this.mentionsWord(file, word)));
    this.mentions.set(word, files);
    return [...files].sort();
  }

  private mentionsWord(file: string, word: string): boolean {
    return this.project.text(file)?.includes(word) ?? false;
  }
}

function factsIn({ usage, operations, promised }: FileModel, settings: Settings): FileFacts {
  const context = contextOf(
    { file: usage.file, settings, usage },
    [...operations, ...promised].filter(({ node }) => isSoundCall(node)),
  );
  return { uses: keyUsesIn(context), commands: new Set(operations.map(({ command }) => command)) };
}
