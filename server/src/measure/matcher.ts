import type { Shape } from './shapes';

/** The keys that one or more shapes describe. Its texts have one character for each byte, as the names do that it is given. */
export interface Pattern {
  shape: Shape;
  /** What stands before, between and after the holes. */
  texts: string[];
  fixedBytes: number;
  colons: number;
  /** The type that its keys should have, when that is known. */
  type: string | undefined;
}

interface Branch {
  patterns: Pattern[];
  next: Map<number, Branch>;
}

const HAS_WORD = /[a-z\d\x80-\xff]/i;

/** Finds the shape that a key's name belongs to. */
export class Matcher {
  readonly patterns: Pattern[];
  private readonly root: Branch = { patterns: [], next: new Map() };

  /** `runTimePrefix` stands for each prefix that cannot be read. When all can, it comes before them. */
  constructor(shapes: Shape[], runTimePrefix = '') {
    const common = shapes.some(({ prefix }) => prefix === null) ? '' : runTimePrefix;
    const byTexts = new Map<string, Pattern>();
    for (const shape of shapes) {
      const pattern = patternOf(shape, common + (shape.prefix ?? runTimePrefix));
      if (!pattern) continue;
      const id = JSON.stringify(pattern.texts);
      const twin = byTexts.get(id);
      if (!twin) byTexts.set(id, pattern);
      else if (twin.type !== pattern.type) twin.type = undefined;
    }
    this.patterns = [...byTexts.values()];
    for (const pattern of this.patterns) this.branchFor(pattern.texts[0] ?? '').patterns.push(pattern);
  }

  /** Those that fit best: with the most fixed bytes, and then the fewest holes. More than one is a tie. */
  match(name: string): Pattern[] {
    let best: Pattern[] = [];
    let branch: Branch | undefined = this.root;
    for (let at = 0; branch; branch = branch.next.get(name.charCodeAt(at++))) {
      for (const pattern of branch.patterns) {
        const [rival] = best;
        const lead = rival ? pattern.fixedBytes - rival.fixedBytes || rival.texts.length - pattern.texts.length : 1;
        if (lead >= 0 && fitsAfterStart(pattern.texts, name, at)) best = lead > 0 ? [pattern] : [...best, pattern];
      }
    }
    return best;
  }

  private branchFor(start: string): Branch {
    let branch = this.root;
    for (const character of start) {
      const next = branch.next.get(character.charCodeAt(0)) ?? { patterns: [], next: new Map() };
      branch.next.set(character.charCodeAt(0), next);
      branch = next;
    }
    return branch;
  }
}

/** Whether a hole takes in a colon, as `user:<id>` does of `user:1:avatar`. A library's last part is meant to. */
export function isLooseMatch({ shape, colons }: Pattern, name: string): boolean {
  return shape.library === null && countColons(name) > colons;
}

export function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function patternOf(shape: Shape, prefix: string): Pattern | undefined {
  const texts = [asBytes(prefix)];
  for (const part of shape.parts) {
    if (typeof part === 'string') texts.push((texts.pop() ?? '') + asBytes(part));
    // Holes that touch are one.
    else if (texts.length === 1 || texts.at(-1) !== '') texts.push('');
  }
  const fixed = texts.join('');
  if (shape.parts.length === 0 || (texts[0] === '' && !HAS_WORD.test(fixed))) return undefined;
  const type = shape.library === null && shape.type !== null && shape.type !== 'other' ? shape.type : undefined;
  return { shape, texts, fixedBytes: fixed.length, colons: countColons(fixed), type };
}

/** A hole is one byte or more. Taking each text at its first place is enough, so no name can make this slow. */
function fitsAfterStart(texts: string[], name: string, from: number): boolean {
  if (texts.length === 1) return name.length === from;
  const ending = texts.at(-1) ?? '';
  if (!name.endsWith(ending)) return false;
  let at = from;
  for (let index = 1; index < texts.length - 1; index++) {
    const text = texts[index] ?? '';
    const found = name.indexOf(text, at + 1);
    if (found === -1) return false;
    at = found + text.length;
  }
  return at < name.length - ending.length;
}

function countColons(text: string): number {
  let count = 0;
  for (let at = text.indexOf(':'); at !== -1; at = text.indexOf(':', at + 1)) count++;
  return count;
}
