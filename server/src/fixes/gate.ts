import { LRUCache } from 'lru-cache';
import { type Project, ts } from 'ts-morph';
import { contains } from '../syntax/nodes';
import { unlessTooDeep } from '../syntax/parse';
import { isSourcePath } from '../workspace/paths';
import { isBuiltIn } from './edits/globals';

/** What the compiler's parser and binder make of a text. */
interface Bound {
  /** The syntax errors and the duplicate declarations. */
  faults: number;
  uses: Use[];
  /** The functions that stand at the top of the file. */
  functions: Set<string>;
}

interface Use {
  name: string;
  /** How many declarations of the name are in scope: 0 for a global, and over 1 where one hides another. */
  depth: number;
  /** The top-level function that it stands in. */
  owner: string | undefined;
}

/** One text is the `before` of every fix in a menu, and one pass's `after` is the next one's `before`. */
const recent = new LRUCache<string, Bound>({ max: 3 });
let compiler: Project | undefined;

/**
 * The one gate between an edit and the user's text. It refuses a new syntax error, a duplicate declaration, a name that
 * comes to be shadowed, and one that resolves to nothing. `before` is empty for a new file.
 */
export function passesGate(file: string, before: string, after: string): boolean {
  if (!isSourcePath(file)) return true;
  const [was, is] = [bound(file, before), bound(file, after)];
  return was !== undefined && is !== undefined && is.faults <= was.faults && !losesName(was, is) && !hidesName(was, is);
}

function losesName(before: Bound, after: Bound): boolean {
  const globals = new Set(before.uses.filter(({ depth }) => depth === 0).map(({ name }) => name));
  return after.uses.some(({ name, depth }) => depth === 0 && !globals.has(name) && !isBuiltIn(name));
}

/** A use that a new declaration captures is missed at its old depth, and turns up at a greater one. */
function hidesName(before: Bound, after: Bound): boolean {
  const growth = new Map<string, number[]>();
  const count = ({ name, depth }: Use, amount: number): void => {
    const byDepth = growth.get(name) ?? [];
    byDepth[depth] = (byDepth[depth] ?? 0) + amount;
    growth.set(name, byDepth);
  };
  for (const use of before.uses) count(use, -1);
  // A new helper holds none of the user's code, so its own names capture nothing.
  for (const use of after.uses) if (use.owner === undefined || before.functions.has(use.owner)) count(use, 1);
  return [...growth.values()].some((byDepth) =>
    byDepth.some((amount, depth) => amount < 0 && byDepth.slice(depth + 1).some((deeper) => deeper > 0)),
  );
}

function bound(file: string, text: string): Bound | undefined {
  const id = `${file}\0${text}`;
  const result = recent.get(id) ?? unlessTooDeep(() => bind(file, text));
  recent.set(id, result);
  return result;
}

function bind(file: string, text: string): Bound {
  const project = (compiler ??= loadCompiler());
  const source = project.createSourceFile(`/gate${/\.\w+$/.exec(file)?.[0].toLowerCase()}`, text, { overwrite: true });
  try {
    const program = project.getProgram().compilerObject;
    // Making the checker binds the file. It is asked nothing, since types would cost ten times as much.
    program.getTypeChecker();
    const tree = source.compilerNode as ts.SourceFile & { bindDiagnostics: ts.Diagnostic[] };
    const result: Bound = { faults: 0, uses: [], functions: new Set() };
    result.faults = program.getSyntacticDiagnostics(tree).length + tree.bindDiagnostics.length;
    for (const statement of tree.statements) {
      const owner = functionName(statement);
      if (owner !== undefined) result.functions.add(owner);
      const pending: ts.Node[] = [statement];
      for (let node; (node = pending.pop());) {
        ts.forEachChild(node, (child) => void pending.push(child));
        if (isMisplacedAwait(node)) result.faults++;
        if (!ts.isIdentifier(node)) continue;
        if (isUse(node)) result.uses.push({ name: node.text, depth: depthOf(node), owner });
        else if (isRedeclared(node)) result.faults++;
      }
    }
    return result;
  } finally {
    project.removeSourceFile(source);
  }
}

/** The rest of the engine needs only ts-morph's `ts`, so this is loaded at the first edit. ESLint cannot wait for an import. */
function loadCompiler(): Project {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const morph = require('ts-morph') as typeof import('ts-morph');
  return new morph.Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: {
      allowJs: true,
      noLib: true,
      noResolve: true,
      target: ts.ScriptTarget.Latest,
      moduleDetection: ts.ModuleDetectionKind.Force,
    },
  });
}

function functionName(statement: ts.Statement): string | undefined {
  if (ts.isFunctionDeclaration(statement)) return statement.name?.text;
  const [first] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
  return first?.initializer && ts.isFunctionLike(first.initializer) ? first.name.getText() : undefined;
}

/** The parser accepts `await` anywhere, and Node does not. */
function isMisplacedAwait(node: ts.Node): boolean {
  const waits = ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier !== undefined);
  const fn = waits ? ts.findAncestor(node, ts.isFunctionLike) : undefined;
  return fn !== undefined && !(ts.getCombinedModifierFlags(fn) & ts.ModifierFlags.Async);
}

/** Whether an identifier is looked up in the scopes around it, as a property's name or a label is not. */
function isUse(name: ts.Identifier): boolean {
  const parent = name.parent as ts.Node & Record<'name' | 'propertyName' | 'label' | 'qualifier', ts.Node | undefined>;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isQualifiedName(parent)) return parent.left === name && !ts.isImportTypeNode(parent.parent);
  return ![parent.name, parent.propertyName, parent.label, parent.qualifier].includes(name);
}

function depthOf(use: ts.Identifier): number {
  let depth = 0;
  for (let scope: ts.Node | undefined = use; scope; scope = scope.parent) {
    const isOwnName = (ts.isFunctionExpression(scope) || ts.isClassExpression(scope)) && scope.name?.text === use.text;
    // A loop's variable cannot be read in what the loop goes over, so a callback's parameter there hides nothing.
    if (depth > 0 && ts.isForOfStatement(scope) && contains(scope.expression, use)) continue;
    if (isOwnName || localsOf(scope, use).length > 0) depth++;
  }
  return depth;
}

/** The declarations of a name that the binder has put in one scope. */
function localsOf(scope: ts.Node | undefined, { escapedText }: ts.Identifier): ts.Declaration[] {
  return (scope as { locals?: ts.SymbolTable } | undefined)?.locals?.get(escapedText)?.declarations ?? [];
}

/** The binder lets these pass: two functions of one name, an import and a variable, and a caught error and a variable. */
function isRedeclared(name: ts.Identifier): boolean {
  const { parent } = name;
  if (!ts.isFunctionDeclaration(parent) && !ts.isVariableDeclaration(parent)) return false;
  const scope = ts.findAncestor(parent.parent, (each) => localsOf(each, name).length > 0);
  const caught = scope?.parent && ts.isCatchClause(scope.parent) ? localsOf(scope.parent, name) : [];
  return localsOf(scope, name).length + caught.length > 1;
}
