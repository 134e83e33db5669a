import { freeName } from '../../edits/declarations';
import { addTo } from '../../project/syntax';
import { perAnalysis, type SourceContext } from '../rule';
import { ownBuilders } from './existing-builders';
import { inlineKeysByShape, type Piece, shapeOf } from './inline-keys';
import { camelCase, isPlainIdentifier, parameterNames, wordsOf } from './parameter-names';

const MAX_SHORT_WORDS = 4;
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
}

/**
 * The shortest name that tells this key from the file's others, or nothing when only punctuation does.
 * `formerShape` is the key's own shape before a rename.
 */
export function builderName(context: SourceContext, pieces: Piece[], formerShape: string): string | undefined {
  const { claims, hasOneOwner } = namesInFile(context);
  const { shape, choices, full } = namingOf(context, pieces, hasOneOwner);
  const name = choices.find((choice) => {
    const rivals = (claims.get(choice) ?? []).filter((other) => other.shape !== shape && other.shape !== formerShape);
    return isPlainIdentifier(choice) && rivals.every((other) => choice === full && other.full !== full);
  });
  // The variable that holds the key often has the very name.
  const spellings = name ? [name, camelCase(['build', name]), camelCase(['make', name])] : [];
  return spellings.find((each) => freeName(context.file, each) === each);
}

/** The keys that have a builder count as well, so that no name depends on which key is fixed first. */
const namesInFile = perAnalysis((context) => {
  const inline = [...inlineKeysByShape(context).values()].flatMap((uses) => uses.slice(0, 1));
  const keys = [...inline, ...ownBuilders(context)].map(({ pieces }) => pieces);
  const owners = keys.flatMap((pieces) => ownerOf(shapeOf(pieces)) ?? []);
  const hasOneOwner = new Set(owners).size <= 1;
  const claims = new Map<string, Naming[]>();
  for (const naming of keys.map((pieces) => namingOf(context, pieces, hasOneOwner))) {
    for (const choice of new Set(naming.choices)) addTo(claims, choice, naming);
  }
  return { claims, hasOneOwner };
});

/** The first segment, when it may be the application's: `shop` in `shop:user:<id>`, but not `user` in `user:<id>:cart`. */
function ownerOf(shape: string): string | undefined {
  const [first = '', second = ''] = shape.split(':').filter((segment) => !VERSION.test(segment));
  return !first.includes('\0') && wordsOf(second).length > 0 ? first : undefined;
}

function namingOf({ settings }: SourceContext, pieces: Piece[], hasOneOwner: boolean): Naming {
  const shape = shapeOf(pieces);
  const parameters = parameterNames(pieces);
  const owner = shape.startsWith(`${settings.app}:`) ? settings.app : ownerOf(shape);
  const isApplication = owner === settings.app || (owner !== undefined && hasOneOwner && !TELLING_START.test(owner));

  const all = wordsOf(shape);
  const own = isApplication ? wordsOf(shape.replace(`${owner}:`, '')) : all;
  const [ownWords = [], allWords = []] = [own, all].map((words) => words.filter((word) => !VERSION.test(word)));
  const subject = [ownWords, allWords, parameters].find((words) => words.length > 0) ?? all;
  const by = parameters.flatMap((parameter, index) => [index === 0 ? 'by' : 'and', parameter]);
  const choices = [
    subject.slice(0, MAX_SHORT_WORDS),
    subject,
    allWords,
    own,
    all,
    [...subject, ...by],
    [...all, ...by],
  ];
  return { shape, choices: choices.filter((words) => words.length > 0).map(asName), full: asName(all) };
}

function asName(words: string[]): string {
  if (/^\p{Nd}/u.test(words[0] ?? '')) return camelCase(['key', 'for', ...words]);
  return camelCase([...words, 'key']).replace(/KeyKey$/, 'Key');
}
