import { ts } from 'ts-morph';
import { isIncrement } from '../../flow/arithmetic';
import { functionName } from '../../flow/functions';
import { sourcesOf } from '../../flow/sources';
import { callTaking, chainOf } from '../../flow/step-forward';
import type { SourceContext } from '../../model/context';
import { senderAt } from '../../model/senders';
import { calleesOf, hasBody } from '../../resolve/callees';
import { enterCall } from '../../resolve/enter-call';
import { asWritten, type Frame, type Placed } from '../../resolve/frames';
import { partsOf, propertyOf, textOf } from '../../resolve/value';
import { LIST_METHODS } from '../../syntax/list-methods';
import {
  calledName,
  calleeName,
  contains,
  findAll,
  type FunctionNode,
  isAccess,
  isAssignment,
  isFunction,
  methodCall,
  returnedExpressions,
  unwrap,
} from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import { namesSecret, namesTimedEntry } from '../vocabulary/data-names';
import { nameOf } from '../vocabulary/words';
import { namesReading, PAUSES, REPORTS } from '../vocabulary/work-names';
import { wholeChain } from './database-writes';
import { type Call, goesThroughList, isCall } from './ingredients';

const MAX_DEPTH = 4;

const BUILT_IN =
  /^(?:(?:JSON|Number|Object|Array|Date|Promise)\.\w+|Math\.(?!random)\w+|Buffer\.from|String|Number|Boolean|parse(?:Int|Float)|(?:en|de)codeURIComponent|structuredClone)$/;
const BUILT_IN_CLASS = /^(?:Date|Map|Set|URL|URLSearchParams|Promise|ObjectId|\w*Error)$/;
/** The methods of texts, lists, promises, responses and records that give their data in another form. */
const RESHAPES =
  /^(?:to[A-Z]\w*|trim|split|slice|substring|replace(?:All)?|(?:starts|ends)With|includes|join|concat|flat|at|keys|values|entries|then|catch|finally|json|text|lean|unwrap)$/;
/** The steps of a query that reads. Each call of a chain is judged, so one that writes has another step too. */
const QUERY_STEP =
  /^(?:from|\w*[wW]here\w*|\w*[jJ]oin\w*|(?:order|group)By|order|having|limit|offset|skip|take|populate|first|single|all|exec|execute\w*|prepare|promise|collection|doc|createQueryBuilder)$/;
/** What makes a condition, and what borrows a connection. */
const QUERY_HELPER = /^(?:eq|and|asc|desc|ObjectId|connect|release)$/;
const TAKES_SQL = /^(?:\$?query\w*|execute|prepare|raw|sql|all)$/;
const SELECTS = /^\s*select\s(?![^]*\b(?:nextval|\w*random\w*|\w*uuid\w*|now)\s*\()/i;
/** The stages and operators of an aggregation that give the same rows for the same data, and write nothing. */
const REPEATABLE_STAGE =
  /^\$(?:match|project|group|sort(?:ByCount)?|limit|skip|unwind|count|addFields|set|unset|lookup|facet|replaceRoot|expr|eq|ne|[gl]te?|n?in|and|or|not|exists|regex|elemMatch|sum|avg|min|max|first|last|push|addToSet|size|cond|ifNull|add|subtract|multiply|divide|round|concat|arrayElemAt|dateToString|year|month)$/;

/** What some calls come to, when all that they do is read. */
export interface Reading {
  /** The calls that fetch or work out data. */
  loads: Call[];
  /** What the functions among them return. */
  results: Placed[];
}

/**
 * Shows that calls only read from outside Redis, so that making them again gives as good a value and does nothing twice.
 * A function in sight is judged by its body. Any other has to be a query that reads, or be named for reading.
 */
export function readingOf(context: SourceContext, calls: { node: Call; frame: Frame }[]): Reading | undefined {
  const { usage } = context;
  const reading: Reading = { loads: [], results: [] };

  function onlyReads(node: Call, frame: Frame, depth: number, mayReport: boolean): boolean {
    if (ts.isTaggedTemplateExpression(node)) return isLoad(node, SELECTS.test(node.template.getText().slice(1)));
    if (ts.isNewExpression(node)) return BUILT_IN_CLASS.test(node.expression.getText());
    if (reachesRedis(context, node)) return false;
    const name = calledName(node);
    if (REPORTS.test(node.expression.getText())) return mayReport;
    if (BUILT_IN.test(calleeName(node)) || PAUSES.test(name) || changesOwnList(node)) return true;
    if (namesSecret(name) || namesTimedEntry(name)) return false;
    const callee = asWritten({ node: node.expression, frame });
    const given = unwrap(callee.node);
    if (isFunction(given)) return isLoad(node, runsReading(given, callee.frame, depth, mayReport));
    const called = given === unwrap(node.expression) ? calleesOf(usage.resolver, node) : functionsOf(given);
    const bodies = called.filter(hasBody);
    const isNamed = namesReading(nameOf(given));
    if (bodies.length === 0 || !isSqlReading(node, frame)) return readsUnseen(node, frame, nameOf(given));
    const enter = (fn: FunctionNode): Frame => enterCall(usage.evaluator, fn, node, frame);
    return isLoad(
      node,
      bodies.every((fn) => runsReading(fn, enter(fn), depth, isNamed)),
    );
  }

  function functionsOf(value: ts.Expression): ts.SignatureDeclaration[] {
    return usage.resolver.valueOf(value).flatMap((each) => (each.kind === 'function' ? each.node : []));
  }

  /** Only a function that is named for reading may also log or count: for another, that may be its work. */
  function runsReading(fn: FunctionNode, frame: Frame, depth: number, mayReport: boolean): boolean {
    if (depth >= MAX_DEPTH || !fn.body || (!mayReport && changesOuterState(fn))) return false;
    reading.results.push(...returnedExpressions(fn).map((node) => ({ node, frame })));
    return callsIn(fn.body).every((inner) => onlyReads(inner, frame, depth + 1, mayReport));
  }

  function readsUnseen(node: ts.CallExpression, frame: Frame, name: string): boolean {
    if (!isSqlReading(node, frame)) return false;
    if ((methodCall(node) && RESHAPES.test(name)) || goesThroughList(node)) return true;
    if (mayBeAction(node, frame)) return false;
    if (/^(?:fetch|axios|got|ky)$/.test(name)) return isLoad(node, isGetRequest(node, frame));
    if (TAKES_SQL.test(name) && node.arguments.length > 0) return isLoad(node, SELECTS.test(sqlOf(node, frame) ?? ''));
    // What is called only to start a chain, as in `knex('users').where(...)`, is judged by the steps that follow.
    const startsQuery = isAccess(node.parent) && /^(?:where|select|first)/.test(nameOf(node.parent));
    if (startsQuery && ts.isIdentifier(node.expression)) return true;
    // A function that is passed in may be anything, whatever the parameter is called.
    const callee = unwrap(asWritten({ node: node.expression, frame }).node);
    if (variableOf(callee, ts.isParameter)) return false;
    // A store's or a client's method is taken at its name. A free function out of sight is anyone's code.
    if (isQuery(name)) return isLoad(node, isAccess(callee) && (name !== 'aggregate' || isRepeatablePipeline(node)));
    const chain = chainOf(wholeChain(node));
    // Only a query builder's `execute` is shown to read. Whatever else is looked up and executed is a job.
    const isStart = (step: string): boolean =>
      name.startsWith('execute') ? step.startsWith('select') : isQuery(step) || TAKES_SQL.test(step);
    const isStep = QUERY_STEP.test(name) && chain.some((step) => step.call !== node && isStart(step.name));
    return isStep || QUERY_HELPER.test(name);
  }

  /** A URL with a query may be an order, as `/send?to=` is. It is a load only in code that is there to read. */
  function mayBeAction(node: ts.CallExpression, frame: Frame): boolean {
    const [url, options] = node.arguments.map((argument) => usage.evaluator.evaluate(argument, frame));
    const parts = url?.kind === 'string' ? partsOf(url) : [];
    const hasQuery =
      parts.some((part) => typeof part === 'string' && /\?\w+=/.test(part)) ||
      propertyOf(options, 'params') !== undefined;
    return hasQuery && !ts.findAncestor(node, isForReading);
  }

  function isRepeatablePipeline({ arguments: [first] }: ts.CallExpression): boolean {
    const pipeline = first && usage.evaluator.definition(first);
    if (!pipeline) return false;
    const stages = ts.isArrayLiteralExpression(pipeline) ? [...pipeline.elements] : [pipeline];
    const words = [...sourcesOf(first)].flatMap((node) => {
      if (ts.isPropertyAssignment(node)) return node.name.getText().replace(/['"]/g, '');
      return ts.isStringLiteralLike(node) && /^\$\$(?!ROOT)[A-Z]/.test(node.text) ? node.text : [];
    });
    return (
      stages.every(ts.isObjectLiteralExpression) &&
      words.every((word) => !word.startsWith('$') || REPEATABLE_STAGE.test(word))
    );
  }

  function isSqlReading(node: ts.CallExpression, frame: Frame): boolean {
    const sql = TAKES_SQL.test(calledName(node)) ? sqlOf(node, frame) : undefined;
    return sql === undefined || SELECTS.test(sql);
  }

  function sqlOf({ arguments: [first] }: ts.CallExpression, frame: Frame): string | undefined {
    if (first && ts.isTaggedTemplateExpression(first)) return first.template.getText().slice(1);
    const value = first && usage.evaluator.evaluate(first, frame);
    const text = propertyOf(value, 'text') ?? propertyOf(value, 'sql') ?? value;
    const parts = text?.kind === 'string' ? partsOf(text) : undefined;
    return parts?.map((part) => (typeof part === 'string' ? part : '?')).join('');
  }

  function isGetRequest({ arguments: given }: ts.CallExpression, frame: Frame): boolean {
    return given.every((argument, position) => {
      const value = usage.evaluator.evaluate(argument, frame);
      if (value.kind !== 'object') return position === 0;
      const method = propertyOf(value, 'method');
      return method ? /^get$/i.test(textOf(method) ?? '') : !value.open;
    });
  }

  function isLoad(node: Call, isShown: boolean): boolean {
    if (isShown) reading.loads.push(node);
    return isShown;
  }

  return calls.every(({ node, frame }) => onlyReads(node, frame, 0, true)) ? reading : undefined;
}

/** `getWeather`, or the handler that is given to `app.get`. */
function isForReading(node: ts.Node): boolean {
  if (!isFunction(node)) return false;
  const taker = callTaking(node);
  return namesReading(functionName(node) ?? (taker ? calledName(taker) : ''));
}

function isQuery(name: string): boolean {
  return name === 'where' || namesReading(name);
}

export function reachesRedis({ usage, index }: SourceContext, node: Call): boolean {
  if (!ts.isCallExpression(node)) return false;
  const receiver = methodCall(node)?.receiver;
  return !!(index.at(node) ?? senderAt(usage, node) ?? (receiver && usage.clientOf(receiver)));
}

/** Without those that only make an error or a line of the log. */
export function callsIn(root: ts.Node): Call[] {
  const isAside = (node: ts.Node): boolean =>
    ts.isThrowStatement(node) || (ts.isCallExpression(node) && REPORTS.test(node.expression.getText()));
  return findAll(root, isCall).filter(
    (call) => !ts.findAncestor(call.parent, (outer) => (contains(root, outer) ? isAside(outer) : 'quit')),
  );
}

function changesOwnList(node: ts.CallExpression): boolean {
  const method = methodCall(node);
  const list = method && LIST_METHODS.change.includes(method.name) && variableOf(method.receiver);
  const made = list && ts.isVariableDeclaration(list) && list.initializer && unwrap(list.initializer);
  const isLocal = !!made && ts.findAncestor(made, isFunction) !== undefined;
  return isLocal && (ts.isArrayLiteralExpression(made) || /^new (?:Map|Set)\b/.test(made.getText()));
}

function changesOuterState(fn: FunctionNode): boolean {
  const targets = [
    ...findAll(fn, isAssignment).map(({ left }) => left),
    ...findAll(fn, isIncrement).map(({ operand }) => operand),
  ];
  return targets.some((target) => {
    const variable = variableOf(rootNameOf(target));
    return !variable || !contains(fn, variable);
  });
}

/** The `res` of `res.status(200).json`. */
export function rootNameOf(expression: ts.Expression): ts.Expression {
  const node = unwrap(expression);
  return isAccess(node) || ts.isCallExpression(node) ? rootNameOf(node.expression) : node;
}
