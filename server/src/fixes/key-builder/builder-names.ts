import { perAnalysis, type SourceContext } from '../../model/context';
import { inlineKeysByShape, type Piece, readableShape, shapeOf } from '../../patterns/keys/inline-keys';
import { addTo } from '../../syntax/nodes';
import { freeName } from '../edits/declarations';
import { ownBuilders } from './existing-builders';
import { camelCase, isPlainIdentifier, parameterNames, unbrokenRuns } from './parameter-names';

const MAX_SHORT_WORDS = 4;
const MAX_NAME_LENGTH = 48;
const VERSION = /^v?\d+$/i;
/** First segments that say what a key is for or whose it is, and so are no application's name. */
const TELLING_START =
  /^(?:user|org|organi[sz]ation|team|account|tenant|session|order|product|job|lock|rate|limit|otp|o?auth|token|queue)/i;

interface Naming {
  shape: string;
  /** From the shortest to the most exact. */
  choices: string[];
  /** With every word of the key. */
  full: string;
  partCount: number;
}

/**
 * The shortest name that tells this key from the file's others, or nothing when only punctuation does.
 * `formerShape` is the key's own shape before a rename.
 */
export function builderName(context: SourceContext, pieces: Piece[], formerShape: string): string | undefined {
  const { claims, applications } = namesInFile(context);
  const naming = namingOf(pieces, applications);
  const name = naming.choices.find((choice) => {
    const rivals = (claims.get(choice) ?? []).filter(({ shape }) => shape !== naming.shape && shape !== formerShape);
    return (
      choice.length <= MAX_NAME_LENGTH &&
      isPlainIdentifier(choice) &&
      rivals.every((rival) => hasBetterClaim(naming, rival, choice))
    );
  });
  // The variable that holds the key often has the very name.
  const spellings = name ? [name, camelCase(['build', name]), camelCase(['make', name])] : [];
  return spellings.find((each) => freeName(context.file, each) === each);
}

/** A name goes to the key that has nothing more to be named for. */
function hasBetterClaim(own: Naming, rival: Naming, name: string): boolean {
  return own.full === rival.full ? own.partCount < rival.partCount : own.full === name;
}

/** The keys that have a builder count as well, so that no name depends on which key is fixed first. */
const namesInFile = perAnalysis((context) => {
  const inline = [...inlineKeysByShape(context).values()].flatMap((uses) => uses.slice(0, 1));
  const keys = [...inline, ...ownBuilders(context)].map(({ pieces }) => pieces);
  const applications = [context.settings.app, applicationOf(keys)];
  const claims = new Map<string, Naming[]>();
  for (const naming of keys.map((pieces) => namingOf(pieces, applications))) {
    for (const choice of new Set(naming.choices)) addTo(claims, choice, naming);
  }
  return { claims, applications };
});

/**
 * The first segment that all the keys share, if what follows can stand alone: several kinds of key, or a thing and its id.
 * That is `shop` in `shop:user:<id>`, but not `import` in `import:csv:<userId>`.
 */
function applicationOf(keys: Piece[][]): string | undefined {
  const starts = keys.flatMap((pieces) => {
    const [first = '', second = ''] = readableShape(shapeOf(pieces))
      .split(':')
      .filter((segment) => !VERSION.test(segment));
    const kind = camelCase(unbrokenRuns(second));
    const hasOwnId = parameterNames(pieces).some((name) => name === 'id' || name === `${kind}Id`);
    return kind === '' || first.includes('\0') ? [] : [{ first, kind, hasOwnId }];
  });
  const [one] = starts;
  if (!one || TELLING_START.test(one.first) || starts.some(({ first }) => first !== one.first)) return undefined;
  return starts.some(({ kind, hasOwnId }) => hasOwnId || kind !== one.kind) ? one.first : undefined;
}

function namingOf(pieces: Piece[], applications: (string | undefined)[]): Naming {
  const shape = shapeOf(pieces);
  const segments = readableShape(shape).split(':');
  const start = segments.findIndex((segment) => !VERSION.test(segment));
  const all = segments.flatMap(unbrokenRuns);
  const own = applications.includes(segments[start]) ? segments.toSpliced(start, 1).flatMap(unbrokenRuns) : all;
  const [ownWords = [], allWords = []] = [own, all].map((words) => words.filter((word) => !VERSION.test(word)));
  const parts = parameterNames(pieces).map(unbrokenRuns);
  const subject = [ownWords, allWords, parts.flat()].find((words) => words.length > 0) ?? all;
  const byEach = parts.flatMap((words, index) => [index === 0 ? 'by' : 'and', ...words]);
  const byLast = parts.slice(-1).flatMap((words) => ['by', ...withoutSubject(words, subject)]);
  const ends = subject.toSpliced(MAX_SHORT_WORDS / 2, Math.max(0, subject.length - MAX_SHORT_WORDS));
  const choices = [
    ...[subject.slice(0, MAX_SHORT_WORDS), ends, subject, allWords, own, all].filter((words) => words.length > 0),
    [...subject, ...byLast],
    [...all, ...byEach],
  ];
  return { shape, choices: choices.map(asName), full: asName(all), partCount: parts.length };
}

/** Leaves `Id` of `sessionId`, for a key that is named for a session already. */
function withoutSubject(words: string[], subject: string[]): string[] {
  const said = new Set(subject.map((word) => word.toLowerCase()));
  const all = words.flatMap((word) => word.split(/(?<=\p{Ll})(?=\p{Lu})/u));
  const rest = all.filter((word) => !said.has(word.toLowerCase()));
  return rest.length > 0 ? rest : all;
}

function asName(words: string[]): string {
  if (/^\p{Nd}/u.test(words[0] ?? '')) return camelCase(['key', 'for', ...words]);
  return camelCase([...words, 'key']).replace(/KeyKey$/, 'Key');
}
