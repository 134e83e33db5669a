import { ts } from 'ts-morph';
import { does, takesKeyList } from '../../commands/table';
import type { KeyUse } from '../../keyspace/key-use';
import { calleesOf, hasBody } from '../../resolve/callees';
import { may, must } from '../../resolve/resolved';
import { LIST_METHODS } from '../../syntax/list-methods';
import {
  calleeName,
  contains,
  findAll,
  type FunctionNode,
  type Invocation,
  methodCall,
  nameOfCall,
  unwrap,
} from '../../syntax/nodes';
import { slotOf } from '../../syntax/slots';
import { variableOf } from '../../syntax/variables';
import { ELEMENT, type Follower, type Held, inside, isIndex, MAP_KEY, RESULT, within } from './held';
import { isCutBy } from './key-members';
import type { Renaming } from './renaming';

const LOGGERS = /^(?:pino|winston|bunyan|debug|loglevel|log4js|consola|nestjs-pino|@nestjs\/common)$/;
const KEEPS_VALUE = /^(?:Promise\.(?:all|resolve)|Object\.freeze|Array\.from|String)$/;

/** Where the replies that name their key have it, as lists and as objects. */
const NAMED_IN_REPLY: [RegExp, string[][]][] = [
  [/^(?:B[LR]POP|BZPOPM..|B?[LZ]MPOP)$/, [['0'], ['key']]],
  [
    /^XREAD/,
    [
      [ELEMENT, '0'],
      [ELEMENT, 'name'],
    ],
  ],
];

/** Whether a call that is given the text does nothing with it that matters, as far as can be told here. */
export function passed(flow: Follower, call: Invocation, argument: ts.Expression, held: Held): boolean {
  const { recogniser, isTest } = flow.renaming;
  const args: readonly ts.Expression[] = call.arguments ?? [];
  const index = args.indexOf(argument);
  const isKey = sent(flow, call, argument, held);
  if (isKey !== undefined) return isKey;

  const callees = functionsAt(flow, call);
  if (callees.length > 0) {
    // After a spread, it may be any of the later parameters.
    const spread = args.findIndex(ts.isSpreadElement);
    const isLoose = spread !== -1 && spread <= index;
    return callees.every((fn) => {
      const positions = isLoose ? [...fn.parameters.keys()].filter((each) => each >= spread) : [index];
      const entered = { call, fn, outer: held.entered };
      return positions.every((each) => flow.intoParameter(fn, each, { ...held, entered }));
    });
  }

  const global = ts.isNewExpression(call) ? `new ${call.expression.getText()}` : calleeName(call);
  if (KEEPS_VALUE.test(global) || global === 'new Set') return flow.follow(call, held);
  if (global === 'JSON.stringify') return flow.follow(call, { ...held, path: [] });
  if (/^(?:console\.\w+|new \w*Error|Array\.isArray|Boolean)$/.test(global)) return true;
  const targets = recogniser.resolver.valueOf(call.expression);
  if (must(targets, (each) => each.kind === 'external' && LOGGERS.test(each.specifier))) return true;
  // A test's own texts are among the mentions.
  return passedToMethod(flow, call, argument, held) || isTest(call.getSourceFile().fileName);
}

/** An argument of a method of a list, a Set, a Map, a promise or a string. */
function passedToMethod(flow: Follower, call: Invocation, argument: ts.Expression, held: Held): boolean {
  const method = methodCall(call);
  if (!method) return false;
  const { name } = method;
  const receiver = unwrap(method.receiver);
  if (held.path[0] === RESULT) {
    const result = within(held);
    if (name === 'map') return flow.follow(call, inside(ELEMENT, result));
    if (name === 'flatMap') return flow.follow(call, isIndex(result.path[0]) ? result : inside(ELEMENT, result));
    return name === 'then' ? flow.follow(call, result) : name === 'forEach' || LIST_METHODS.test.includes(name);
  }
  const owners = flow.renaming.recogniser.resolver.valueOf(receiver);
  const isMap = must(owners, ({ kind }) => kind === 'map');
  if (isMap && call.arguments?.[0] === argument) return name !== 'set' || flow.into(receiver, inside(MAP_KEY, held));
  if (LIST_METHODS.add.includes(name)) {
    // A parameter's list is also its caller's.
    const isOwn = !variableOf(receiver, ts.isParameter) && isBuiltInList(flow.renaming, receiver);
    return isOwn && flow.into(receiver, inside(ELEMENT, held));
  }
  if (name === 'concat') return flow.follow(call, held);
  if (name === 'replace') return isCutBy(flow, call, argument);
  if (!/^(?:startsWith|includes|has|delete)$/.test(name)) return false;
  flow.counterparts.push(receiver);
  return true;
}

/** Whether a command takes an argument as its key. Nothing when the call sends no command itself. */
function sent(flow: Follower, call: Invocation, argument: ts.Expression, held: Held): boolean | undefined {
  if (!ts.isCallExpression(call)) return undefined;
  const { recogniser } = flow.renaming;
  const uses = usesAt(flow, call).filter(({ nesting }) => nesting.callee === undefined);
  const found = recogniser.commandAt(call);
  const operation = found && recogniser.callAt(call, found, recogniser.evaluator);
  const commands = [...uses, ...(operation ? [operation] : [])].map(({ command }) => command);
  if (commands.length === 0) return undefined;
  if (uses.some(({ via }) => via.length > 0) || commands.some((command) => does(command, 'script')))
    return (flow.reachesScript = true);
  for (const [naming, paths] of NAMED_IN_REPLY) {
    if (!commands.some((command) => naming.test(command))) continue;
    return paths.every((path) => flow.reply(call, { ...held, path }));
  }
  return (
    uses.some(({ span }) => argument.pos <= span.start && span.end <= argument.end) ||
    (operation?.keys.some(({ node }) => contains(argument, node)) ?? false) ||
    commands.some((command) => takesKeyList(command)) ||
    (call.arguments[0] === argument && uses.length > 0)
  );
}

function usesAt(flow: Follower, call: Invocation): KeyUse[] {
  const { end } = nameOfCall(call);
  return flow.renaming.keyspace.everyUseIn(call.getSourceFile().fileName).filter(({ name }) => name.end === end);
}

/** The keyspace also knows the wrappers that are handed in from other files. */
function functionsAt(flow: Follower, call: Invocation): FunctionNode[] {
  const { project, recogniser } = flow.renaming;
  const wrappers = usesAt(flow, call).flatMap(({ nesting, via: [below] }) => {
    const tree = below && nesting.callee !== undefined ? project.tree(below.file) : undefined;
    return tree ? findAll(tree, hasBody).filter((fn) => slotOf(fn) === nesting.callee) : [];
  });
  return [...new Set([...calleesOf(recogniser.resolver, call).filter(hasBody), ...wrappers])];
}

/** Whether a receiver is one of the language's own collections. */
function isBuiltInList({ recogniser }: Renaming, receiver: ts.Expression): boolean {
  const made = variableOf(receiver, ts.isVariableDeclaration)?.initializer;
  const isWritten = made !== undefined && /^(?:\[|new Set\b)/.test(made.getText());
  const isList = may(recogniser.resolver.valueOf(receiver), ({ kind }) => kind === 'list');
  return isWritten || isList || recogniser.evaluator.evaluate(receiver).kind === 'array';
}
