import { ts } from 'ts-morph';
import type { Settings } from '../settings/settings';
import { functionName } from '../flow/functions';
import { messages } from '../messages';
import { enclosingFunction, type FunctionNode, perNode } from '../syntax/nodes';
import { isHandler } from './activities';
import { ONE_OFF_WORK } from './vocabulary/work-names';

const TEST_RUNNER = /^(?:vitest|mocha|ava|tap|(?:node|bun):test|@jest\/globals|@playwright\/test)$/;
const SERVED_CLASS = /^@(?:Injectable|Controller|Resolver|Processor)\(/m;

/** What shows that a place runs once, by hand, and not for users. */
export function oneOffEvidence(settings: Settings, node: ts.Node | undefined): string | undefined {
  const functions: FunctionNode[] = [];
  for (let fn = node && enclosingFunction(node); fn; fn = enclosingFunction(fn)) functions.push(fn);
  if (node && importsTestRunner(node.getSourceFile())) return messages().evidence.testSupport;
  if (!node || functions.some(isHandler)) return undefined;
  if (isScript(settings, node.getSourceFile())) return messages().evidence.script;
  const name = functions.map(functionName).find((each) => each !== undefined && ONE_OFF_WORK.test(each));
  return name && messages().evidence.migration({ name });
}

/** A folder called `scripts` among the sources may as well hold a module's Lua, so there the file must also run something. */
export function isScript({ scriptFolder }: Settings, file: ts.SourceFile): boolean {
  // A module may be named for migrating its users' data, and be served like any other.
  if (/\/(?:migrations?|upgrades)\//.test(file.fileName) && SERVED_CLASS.test(file.text)) return false;
  return scriptFolder === 'certain' || (scriptFolder === 'possible' && runsSomething(file));
}

const importsTestRunner = perNode((file: ts.SourceFile): boolean =>
  file.statements.some(
    (each) => ts.isImportDeclaration(each) && TEST_RUNNER.test(each.moduleSpecifier.getText().slice(1, -1)),
  ),
);

const runsSomething = perNode(({ statements }: ts.SourceFile): boolean =>
  statements.some(
    (statement) =>
      ts.isIfStatement(statement) ||
      ts.isIterationStatement(statement, false) ||
      (ts.isExpressionStatement(statement) && /^(?:void |await |\(|\w+\()/.test(statement.getText())),
  ),
);
