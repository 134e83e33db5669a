import { ts } from 'ts-morph';
import type { Settings } from '../settings/settings';
import { functionName } from '../flow/functions';
import { guardsOf } from '../flow/guards';
import { functionBehind } from '../flow/origins';
import { messages } from '../messages';
import type { Analysis } from '../resolve/analysis';
import { enclosingFunction, findAll, findOwn, type FunctionNode, isAccess, perNode } from '../syntax/nodes';
import { isHandler } from './activities';
import { ONE_OFF_WORK } from './vocabulary/work-names';

const SERVED_CLASS = /^@(?:Injectable|Controller|Resolver|Processor)\(/m;

/** What shows that a place runs once, by hand, and not for users. */
export function oneOffEvidence(settings: Settings, node: ts.Node | undefined): string | undefined {
  const functions: FunctionNode[] = [];
  for (let fn = node && enclosingFunction(node); fn; fn = enclosingFunction(fn)) functions.push(fn);
  if (!node || functions.some(isHandler)) return undefined;
  if (isScript(settings, node.getSourceFile())) return messages().evidence.script;
  const name = functions.map(functionName).find((each) => each !== undefined && ONE_OFF_WORK.test(each));
  return name && messages().evidence.migration({ name });
}

/** Whether a place is reached only past a test of an environment variable: in its function, or in one that it first calls. */
export function isBehindEnvironment(analysis: Analysis, node: ts.Node): boolean {
  const readsEnvironment = (root: ts.Node): boolean =>
    findAll(root, isReference).some((each) =>
      /\b(?:process|import\.meta|Deno|Bun)\.env\b/.test(analysis.evaluator.definition(each).getText()),
    );
  const refuses = ({ expression }: ts.ExpressionStatement): boolean => {
    const check = ts.isCallExpression(expression) ? functionBehind(analysis, expression.expression) : undefined;
    const throws = check ? findOwn(check, ts.isThrowStatement) : [];
    return throws.some((exit) => guardsOf(exit).some(({ condition }) => readsEnvironment(condition)));
  };
  const before = ts.findAncestor(node, ts.isBlock)?.statements.filter(({ end }) => end <= node.pos) ?? [];
  return (
    guardsOf(node, { crossFunctions: true }).some(({ condition }) => readsEnvironment(condition)) ||
    before.filter(ts.isExpressionStatement).some(refuses)
  );
}

function isReference(node: ts.Node): node is ts.Expression {
  return ts.isIdentifier(node) || isAccess(node);
}

/** A folder called `scripts` among the sources may as well hold a module's Lua, so there the file must also run something. */
export function isScript({ scriptFolder }: Settings, file: ts.SourceFile): boolean {
  // A module may be named for migrating its users' data, and be served like any other.
  if (/\/(?:migrations?|upgrades)\//.test(file.fileName) && SERVED_CLASS.test(file.text)) return false;
  return scriptFolder === 'certain' || (scriptFolder === 'possible' && runsSomething(file));
}

const runsSomething = perNode(({ statements }: ts.SourceFile): boolean =>
  statements.some(
    (statement) =>
      ts.isIfStatement(statement) ||
      ts.isIterationStatement(statement, false) ||
      (ts.isExpressionStatement(statement) && /^(?:void |await |\(|\w+\()/.test(statement.getText())),
  ),
);
