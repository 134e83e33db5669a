import { insertAt, type TextEdit } from '../fixes/edits/edit';
import { newlineOf } from '../fixes/edits/style';
import type { ConfContext } from '../model/context';
import type { Span } from '../syntax/span';
import { type Directive, hasBareReturns, readDirectives, type Word } from './reader';

const TYPICAL_DIRECTIVE =
  /^(?:port|bind|dir|save|databases|daemonize|supervised|timeout|hz|requirepass|protected-mode|rename-command|dbfilename|pidfile|aclfile|log(?:file|level)|max(?:memory|clients)|(?:append|repl|master|primary|unixsocket|rdb)[a-z-]*|(?:maxmemory|cluster|client|tcp|tls|aof|lazyfree|slowlog|notify|min-replicas)-[a-z-]+)$/;

/** What a redis.conf sets, and the edits that change it. */
export class ConfFile {
  private readonly directives: Directive[];

  constructor(private readonly text: string) {
    this.directives = readDirectives(text);
  }

  /** For the directives that accumulate, such as `user`. */
  all(name: string): Directive[] {
    return this.directives.filter((directive) => directive.name === name);
  }

  /** The directive that takes effect. None is known to when an `include` comes after it. */
  last(name: string): Directive | undefined {
    const last = this.directives.findLast((directive) => directive.name === name || directive.name === 'include');
    return last?.name === name ? last : undefined;
  }

  /** The value of a directive that takes one word. */
  value(name: string): Word | undefined {
    const args = this.last(name)?.args;
    return args?.length === 1 ? args[0] : undefined;
  }

  is(name: string, keyword: string): boolean {
    return this.value(name)?.text.toLowerCase() === keyword;
  }

  /**
   * Whether what the file leaves out has Redis's default. It does not with an `include`, nor in another program's file:
   * Supervisor, nginx and sysctl also keep one called redis.conf.
   */
  get isComplete(): boolean {
    const isForRedis = this.directives.some(
      ({ name, args }) => TYPICAL_DIRECTIVE.test(name) || (name === 'user' && args.length > 2),
    );
    return isForRedis && !this.last('include');
  }

  hasDefault(name: string): boolean {
    return !this.last(name) && this.isComplete;
  }

  /** Where a finding about a missing directive sits. */
  get top(): Span {
    return this.directives[0]?.nameWord ?? { start: 0, end: 0 };
  }

  /** Adds lines below a directive, by default the last one. */
  addLines(lines: string[], after = this.directives.at(-1)): TextEdit[] {
    const newline = hasBareReturns(this.text) ? '\r' : newlineOf(this.text);
    return [insertAt(after?.lineEnd ?? this.text.length, lines.map((line) => newline + line).join(''))];
  }
}

export function setWord({ start, end }: Word, text: string): TextEdit {
  return { start, end, text };
}

const files = new WeakMap<ConfContext, ConfFile>();

/** The file, read once for all the rules. */
export function confOf(context: ConfContext): ConfFile {
  const file = files.get(context) ?? new ConfFile(context.text);
  files.set(context, file);
  return file;
}
