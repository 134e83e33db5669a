import { ts } from 'ts-morph';
import { EXPIRY_OPTIONS, type NewOption, type Option, type Spelling, spellOptions } from '../commands/options';
import { isRepeatable } from '../flow/certainty';
import type { Operation } from '../model/operation';
import { canSpell, spellingsOf } from '../model/read-call';
import type { RedisUsage } from '../model/usage';
import { knownOptions, optionArgumentsOf } from '../patterns/connections/ignored-options';
import { numberCode, numericKind } from '../patterns/values/numbers';
import { nameOfPart, numberOf } from '../resolve/value';
import { declaredName, unwrap } from '../syntax/nodes';
import { withComments } from './edits/calls';
import { replace, type TextEdit } from './edits/edit';
import { isWrittenIn, spellFor } from './edits/options';
import { styleOf } from './edits/style';

const TAKES_A_NUMBER = [...EXPIRY_OPTIONS, 'COUNT'];

/** Writes a call's options as its client reads them. Nothing when they are not all in the call, or not all understood. */
export function respellOptions(usage: RedisUsage, call: Operation, ignored: Option[]): TextEdit[] | undefined {
  const { dialect } = call.client;
  const known = knownOptions(call.command);
  if (call.hasExtraArguments && !dialect.takesCallbacks) return undefined;
  if (ignored.some(({ name, node }) => !known.includes(name) || !isWrittenIn(call, node))) return undefined;
  // Redis would refuse the call that comes out.
  const lifetimes = lifetimesOf(call, ignored);
  const amounts = lifetimes.flatMap(({ argument }) => numberOf(argument?.value) ?? []);
  if (lifetimes.length > 1 || amounts.some((amount) => amount <= 0 || !Number.isInteger(amount))) return undefined;
  const spellings = spellingsOf(call);
  if (!canSpell(call, spellings[0], [...call.options.keys(), ...ignored.map(({ name }) => name)])) return undefined;
  const objectSpelling = spellings.find((spelling) => spelling === 'upper' || spelling === 'lower');
  const isObjectOnly = ignored.every(({ spelling }) => spelling === 'upper' || spelling === 'lower');
  if (objectSpelling && isObjectOnly && optionArgumentsOf(call).length === 1)
    return ignored.map((option) => renameProperty(usage, option, objectSpelling));
  return call.form === 'raw' && dialect.takesOnlyText ? undefined : rewriteAll(usage, call, ignored);
}

function lifetimesOf(call: Operation, ignored: Option[]): Option[] {
  const options = new Set([...call.options.values(), ...ignored]);
  return [...options].filter(({ name }) => [...EXPIRY_OPTIONS, 'KEEPTTL', 'PERSIST'].includes(name));
}

function renameProperty(usage: RedisUsage, { name, node, argument }: Option, spelling: Spelling): TextEdit {
  const value = ts.isPropertyAssignment(node) ? node.initializer : undefined;
  const written = value?.getText() ?? declaredName(node);
  const code = argument && TAKES_A_NUMBER.includes(name) ? numberCode(usage, argument.node) : written;
  const [property = ''] = spellOptions(spelling, [[name, code]], styleOf(node.getSourceFile()).quote);
  return withComments(node, replace(node, property));
}

function rewriteAll(usage: RedisUsage, call: Operation, ignored: Option[]): TextEdit[] | undefined {
  const args = optionArgumentsOf(call);
  const [first, last] = [args[0], args.at(-1)];
  const known = knownOptions(call.command);
  const options = [...new Set([...call.options.values(), ...call.misspeltOptions, ...ignored])];
  const isOneBareValue = args.length === 1 && ignored[0]?.node === first?.node;
  if (!first || !last || (call.hasUnknownOptions && !isOneBareValue)) return undefined;
  if (args.some(({ node, isSpread }) => isSpread || !isWrittenIn(call, node))) return undefined;
  if (new Set(options.map(({ name }) => name)).size < options.length) return undefined;
  if (!options.every((option) => known.includes(option.name) && isComplete(option) && isWrittenIn(call, option.node)))
    return undefined;

  const spelling = spellingFor(usage, call, options);
  if (!spelling) return undefined;
  const sorted = options.toSorted((a, b) => known.indexOf(a.name) - known.indexOf(b.name));
  const codes = spellFor(
    call,
    spelling,
    sorted.map((option) => rewritten(usage, option)),
  );
  const written = spelling === 'words' ? codes.join(', ') : `{ ${codes.join(', ')} }`;
  // Says outright that a missing TTL means no expiry.
  const ttl = isOneBareValue && numericKind(usage, first.node) === 'optional' ? unwrap(first.node) : undefined;
  const code = ttl && isRepeatable(ttl) ? `${ttl.getText()} ? ${written} : undefined` : written;
  return [withComments(call.node, { start: first.node.getStart(), end: last.node.end, text: code })];
}

function isComplete({ name, argument, isConditional }: Option): boolean {
  const takesValue = TAKES_A_NUMBER.includes(name) || name === 'MATCH' || name === 'TYPE';
  return !isConditional && takesValue === (argument !== undefined) && !argument?.isSpread;
}

/** Only `{ EX: ttl }` takes a TTL that may be undefined, both in its typings and when it runs. */
function spellingFor(usage: RedisUsage, call: Operation, options: Option[]): Spelling | undefined {
  const spellings = spellingsOf(call);
  const kinds = options.flatMap(({ name, argument }) =>
    argument && EXPIRY_OPTIONS.includes(name) && argument.value.kind === 'unknown'
      ? [numericKind(usage, argument.node)]
      : [],
  );
  const tolerant = spellings.find((spelling) => spelling === 'upper');
  if (kinds.includes('optional')) return tolerant;
  if (!kinds.includes(undefined)) return spellings[0];
  // An option that was dropped when its value was missing must not turn into a syntax error.
  const wasTolerant = options.some(({ spelling }) => spelling === 'bare');
  return tolerant ?? (wasTolerant && spellings[0] === 'words' ? undefined : spellings[0]);
}

function rewritten(usage: RedisUsage, { name, spelling, argument }: Option): NewOption {
  if (!argument) return [name];
  const code = TAKES_A_NUMBER.includes(name) ? numberCode(usage, argument.node) : argument.node.getText();
  return [name === 'EX' && spelling === 'bare' && isMilliseconds(usage, argument.node) ? 'PX' : name, code];
}

function isMilliseconds(usage: RedisUsage, ttl: ts.Expression): boolean {
  const node = unwrap(ttl);
  const isNamed = !ts.isBinaryExpression(node) && !ts.isCallExpression(node);
  if (isNamed && /(?:^ms|Ms|_MS|_ms|[mM]illi\w*|MILLI\w*)$/.test(nameOfPart(node))) return true;
  return /\*\s*1_?000$|^1_?000\s*\*/.test(usage.evaluator.definition(node).getText());
}
