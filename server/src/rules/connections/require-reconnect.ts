import { ts } from 'ts-morph';
import type { Connection } from '../../clients/connection';
import { exits, type Guard, guardsOf } from '../../flow/guards';
import { alternativesOf, functionBehind } from '../../flow/origins';
import { hasSource } from '../../flow/sources';
import { messages } from '../../messages';
import type { Creation } from '../../model/clients';
import type { RedisUsage } from '../../model/usage';
import { usesOfClient } from '../../patterns/connections/client-uses';
import { CLOSES, optionDeclaration, placeOfOption } from '../../patterns/connections/creations';
import { propertyOf, textOf } from '../../resolve/value';
import {
  contains,
  enclosingFunction,
  enclosingScope,
  findOwn,
  type FunctionNode,
  isFunction,
} from '../../syntax/nodes';
import type { Rule } from '../rule';

type Reconnect = NonNullable<Connection['reconnect']>;

export const requireReconnect: Rule = {
  id: 'require-reconnect',
  summary: 'A retry strategy that closes a long-lived client for good.',
  severity: 'info',
  *check({ usage }) {
    for (const creation of usage.creations) {
      const { reconnect } = creation.connection;
      if (!reconnect || !givesUp(usage, creation, reconnect) || !isLongLived(usage, creation)) continue;
      yield {
        at: placeOfOption(creation, reconnect.path),
        message: messages().connections.givesUp({ option: reconnect.path.at(-1) ?? '' }),
      };
    }
  },
};

function givesUp(usage: RedisUsage, creation: Creation, { path, stopsOn, mustBeFunction }: Reconnect): boolean {
  const option = propertyOf(creation.options, ...path);
  if (option?.kind === 'null' || option?.kind === 'boolean')
    return !mustBeFunction && stops(usage, option.node, stopsOn);
  const strategy = strategyOf(usage, optionDeclaration(creation, path));
  if (!strategy?.body || /\bprocess\.exit\b/.test(strategy.body.getText())) return false;
  const { body } = strategy;
  const answers = ts.isBlock(body)
    ? findOwn(body, ts.isReturnStatement).map((exit) => exit.expression ?? exit)
    : [body];
  const endings = answers.flatMap((answer): ts.Node[] => {
    if (ts.isReturnStatement(answer)) return stopsOn === 'any but a number' ? [answer] : [];
    return alternativesOf(usage, answer).filter((alternative) => stops(usage, alternative, stopsOn));
  });
  const last = ts.isBlock(body) ? body.statements.at(-1) : undefined;
  const fallsOffEnd = last && ts.isIfStatement(last) && !exits(last) && stopsOn === 'any but a number';
  return (
    endings.some((ending) => followsFromOutage(ending, strategy)) ||
    (!!fallsOffEnd && readsParameter(last.expression, strategy))
  );
}

function strategyOf(usage: RedisUsage, property: ts.ObjectLiteralElementLike | undefined): FunctionNode | undefined {
  if (!property || ts.isSpreadAssignment(property)) return undefined;
  if (isFunction(property)) return property;
  const value = ts.isPropertyAssignment(property) ? property.initializer : property.name;
  return functionBehind(usage, value);
}

function stops(usage: RedisUsage, answer: ts.Expression, stopsOn: Reconnect['stopsOn']): boolean {
  const { kind } = usage.evaluator.evaluate(answer);
  const source = usage.evaluator.definition(answer);
  const isCause = ts.isIdentifier(source) && source.text === enclosingFunction(source)?.parameters[1]?.name.getText();
  if (kind === 'boolean') return source.kind === ts.SyntaxKind.FalseKeyword;
  if (isCause || (ts.isNewExpression(source) && source.expression.getText().endsWith('Error'))) return true;
  return stopsOn === 'any but a number' && (kind === 'null' || kind === 'undefined');
}

/** False when giving up takes something else too: a shutdown, a first connection, or a wrong password. */
function followsFromOutage(ending: ts.Node, strategy: FunctionNode): boolean {
  const guards = guardsOf(ending);
  const isDeliberate = ({ condition, holds }: Guard): boolean =>
    leadsTo(condition, ending) &&
    (!readsParameter(condition, strategy) || (holds && /AUTH|WRONGPASS/.test(condition.getText())));
  if (guards.some(isDeliberate)) return false;
  return guards.length === 0 || guards.some(({ condition }) => readsParameter(condition, strategy));
}

/** Whether a condition is part of the `if` or the `?:` whose first branch holds `node`. */
function leadsTo(condition: ts.Node, node: ts.Node): boolean {
  const choice = ts.findAncestor(
    condition.parent,
    (outer) => ts.isIfStatement(outer) || ts.isConditionalExpression(outer),
  );
  return choice !== undefined && contains(ts.isIfStatement(choice) ? choice.thenStatement : choice.whenTrue, node);
}

function readsParameter(condition: ts.Node, strategy: FunctionNode): boolean {
  return hasSource(condition, (source) => strategy.parameters.some((parameter) => contains(parameter, source)));
}

/** False for a client that its own function closes, and for one that the file replaces when it ends. */
function isLongLived(usage: RedisUsage, { node }: Creation): boolean {
  const { methods, isReturned, isExported, stores } = usesOfClient(node);
  if (methods.some((method) => recoversOnEnd(usage, method.node))) return false;
  const isKept = isReturned || isExported || stores.length > 0;
  const scope = enclosingScope(node);
  return isKept || !methods.some((method) => CLOSES.test(method.name) && enclosingScope(method.node) === scope);
}

/** An `end` listener that does more than log: it connects again, forgets the client, or ends the process. */
function recoversOnEnd(usage: RedisUsage, { arguments: [event, listener] }: ts.CallExpression): boolean {
  if (!event || !listener || textOf(usage.evaluator.evaluate(event)) !== 'end') return false;
  return !isFunction(listener) || /connect\w*\(|process\.exit|= (?:null|undefined)\b/i.test(listener.getText());
}
