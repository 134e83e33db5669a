import { ts } from 'ts-morph';
import { contains, findAll, findOwn } from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { variableOf } from '../syntax/variables';
import { exits, isEndless } from './guards';
import { neverReturns } from './stopping-calls';

/** Something that a block must end before it is left. */
export interface Duty {
  /** Without it, the duty stands from the block's start. */
  start: ts.Node | undefined;
  /** A path that comes to one of these is followed no further. */
  ends: ts.Node[];
  /** Whether an `await` may lead to a `catch` with the duty still standing. */
  mayFail(wait: ts.AwaitExpression): boolean;
  /** Whether one that nothing catches is a way out, at which the `await` itself is given. */
  leavesByError(wait: ts.AwaitExpression): boolean;
}

interface Path {
  isOpen: boolean;
  last: ts.Node;
}

/** Where a jump or a throw goes on. With none, it leaves the block. */
interface Targets {
  broken?: Path[];
  continued?: Path[];
  thrown?: Path[];
}

/**
 * The last statements of the paths that leave a block with a duty standing. It follows the paths that are written,
 * and the errors that the duty names. Where a path may be impossible, it is dropped.
 */
export function openExits(block: ts.Block, { start, ends, mayFail, leavesByError }: Duty): ts.Node[] {
  const found: ts.Node[] = [];
  const hasEnd = (node: ts.Node | undefined): boolean => !!node && ends.some((end) => contains(node, end));
  const leave = (paths: Path[], target: Path[] | undefined): Path[] => {
    if (target) target.push(...paths);
    else found.push(...paths.filter(({ isOpen }) => isOpen).map(({ last }) => last));
    return [];
  };

  function pass(node: ts.Node, paths: Path[], { thrown }: Targets): Path[] {
    if (hasEnd(node)) return [];
    const waits = findOwn(node, ts.isAwaitExpression).filter(mayFail);
    const uncaught = thrown || !paths.some(({ isOpen }) => isOpen) ? undefined : waits.find(leavesByError);
    if (uncaught) found.push(uncaught);
    if (waits.length > 0) thrown?.push(...paths);
    const opens = start !== undefined && contains(node, start);
    return paths.map(({ isOpen }) => ({ isOpen: isOpen || opens, last: node }));
  }

  function runAll(statements: readonly ts.Statement[], paths: Path[], targets: Targets): Path[] {
    return statements.reduce((before, statement) => distinct(run(statement, before, targets)), paths);
  }

  function run(node: ts.Statement, paths: Path[], targets: Targets): Path[] {
    if (paths.length === 0 || neverReturns(node) || ts.isLabeledStatement(node)) return [];
    if (ts.isFunctionDeclaration(node)) return paths;
    if (ts.isBlock(node)) return runAll(node.statements, paths, targets);
    if (ts.isIfStatement(node)) return runIf(node, paths, targets);
    if (ts.isTryStatement(node)) return runTry(node, paths, targets);
    if (ts.isSwitchStatement(node)) return runSwitch(node, paths, targets);
    if (ts.isIterationStatement(node, false)) return runLoop(node, paths, targets);
    const after = pass(node, paths, targets);
    if (ts.isReturnStatement(node)) return leave(after, undefined);
    if (ts.isThrowStatement(node)) return leave(after, targets.thrown);
    if (!ts.isBreakOrContinueStatement(node)) return after;
    return node.label ? [] : leave(after, ts.isBreakStatement(node) ? targets.broken : targets.continued);
  }

  function runIf(node: ts.IfStatement, paths: Path[], targets: Targets): Path[] {
    const { expression, thenStatement, elseStatement } = node;
    // A flag, or a later test of the same thing, may tell whether the duty stands.
    const endsAndGoesOn = [thenStatement, elseStatement].some((branch) => branch && hasEnd(branch) && !exits(branch));
    if (endsAndGoesOn && (readsFlag(expression) || ends.some((end) => end.pos >= node.end))) return [];
    const tested = pass(expression, paths, targets).map((path) => ({ ...path, last: expression }));
    // Like a `switch`, a chain of `else if` is taken to have all the cases.
    if (!elseStatement && ts.isIfStatement(node.parent) && hasEnd(thenStatement))
      return run(thenStatement, tested, targets);
    return [...run(thenStatement, tested, targets), ...(elseStatement ? run(elseStatement, tested, targets) : tested)];
  }

  function runTry({ tryBlock, catchClause, finallyBlock }: ts.TryStatement, paths: Path[], targets: Targets): Path[] {
    if (hasEnd(finallyBlock) || finallyBlock?.statements.some(exits)) return [];
    if (!catchClause) return run(tryBlock, paths, targets);
    const thrown: Path[] = [];
    const tried = run(tryBlock, paths, { ...targets, thrown });
    const caught = distinct(thrown).map((path) => ({ ...path, last: catchClause }));
    return [...tried, ...run(catchClause.block, caught, targets)];
  }

  /** With no `default`, the cases are taken to be all that there are. */
  function runSwitch({ expression, caseBlock }: ts.SwitchStatement, paths: Path[], targets: Targets): Path[] {
    const [tested, broken] = [pass(expression, paths, targets), [] as Path[]];
    const through = caseBlock.clauses.reduce<Path[]>(
      (before, { statements }) => runAll(statements, [...before, ...tested], { ...targets, broken }),
      [],
    );
    return [...through, ...broken];
  }

  function runLoop(node: ts.IterationStatement, paths: Path[], targets: Targets): Path[] {
    if (hasEnd(node)) return [];
    const broken: Path[] = [];
    const turned = run(node.statement, paths, { ...targets, broken, continued: [] });
    return isEndless(node) ? broken : [...paths, ...turned, ...broken];
  }

  leave(run(block, [{ isOpen: start === undefined, last: block }], {}), undefined);
  return found;
}

/** One path of each state stands for the others, which keeps a long function linear. */
function distinct(paths: Path[]): Path[] {
  return [true, false].flatMap((state) => paths.find(({ isOpen }) => isOpen === state) ?? []);
}

function readsFlag(condition: ts.Expression): boolean {
  return findAll(condition, ts.isIdentifier).some((name) => {
    const declaration = variableOf(name);
    return declaration !== undefined && isReassigned(declaration);
  });
}
