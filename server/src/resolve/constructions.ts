import { ts } from 'ts-morph';
import {
  accessedName,
  isAccess,
  isAssignment,
  isInvocation,
  isOwnField,
  methodCall,
  positionOf,
  returnedExpressions,
  unwrap,
} from '../syntax/nodes';
import { assignmentTo, referencesTo } from '../syntax/references';
import { calleesOf, hasBody } from './callees';
import { boundName } from './declarations';
import { identifierTargets } from './expressions';
import { argumentsFrom, type Frame, frameOf, makersFor, type Placed, TOP } from './frames';
import type { Resolver, Target } from './resolved';

/** It follows one object, so it has no reason to see much of an application. */
const MAX_STEPS = 150;

/** Nothing when a way to the object is lost. */
type Sources = Placed[] | undefined;

/**
 * The frames of every `new` that an object may come from, through variables, fields, getters, options and the callers
 * of the function that has it. None unless all the ways can be followed.
 */
export function constructionsOf(resolver: Resolver, object: Placed, enterNew: (made: Placed) => Frame): Frame[] {
  const outside = resolver.far?.outside;
  const open = new Set<ts.Node>();
  let steps = 0;

  function all<T>(items: readonly T[] | undefined, follow: (item: T) => Sources): Sources {
    const found: Placed[] = [];
    for (const item of items ?? []) {
      const sources = follow(item);
      if (!sources) return undefined;
      found.push(...sources);
    }
    return items?.length ? found : undefined;
  }

  /** The `new` expressions and the object literals behind an expression. */
  function sourcesOf({ node: written, frame }: Placed): Sources {
    const node = unwrap(written);
    if (ts.isNewExpression(node) || ts.isObjectLiteralExpression(node)) return [{ node, frame }];
    if (open.has(node) || /^(?:null|undefined)$/.test(node.getText())) return [];
    if (++steps > MAX_STEPS) return undefined;
    resolver.project.memo.enter(node);
    open.add(node);
    const sources = stepBack(node, frame);
    open.delete(node);
    return sources;
  }

  function stepBack(node: ts.Expression, frame: Frame): Sources {
    const among = (nodes: ts.Expression[]): Sources => all(nodes, (each) => sourcesOf({ node: each, frame }));
    if (ts.isAwaitExpression(node)) return among([node.expression]);
    if (ts.isConditionalExpression(node)) return among([node.whenTrue, node.whenFalse]);
    if (ts.isBinaryExpression(node) && /^(?:\|\||\?\?)$/.test(node.operatorToken.getText()))
      return among([node.left, node.right]);
    if (ts.isIdentifier(node)) return declaredBy(identifierTargets(resolver, node), frame);
    if (ts.isCallExpression(node)) return returnedBy(node, frame);
    const name = isAccess(node) ? accessedName(node) : undefined;
    if (!isAccess(node) || name === undefined) return undefined;
    const owners = resolver.valueOf(node.expression);
    const isFixed = isOwnField(node) || owners.every(({ kind }) => kind === 'module' || kind === 'static');
    if (isFixed)
      return declaredBy(
        owners.flatMap((owner) => resolver.memberTargets(owner, name)),
        frame,
      );
    return inMember(sourcesOf({ node: node.expression, frame }), name);
  }

  function inMember(owners: Sources, name: string): Sources {
    return all(owners, (owner) => {
      const targets = resolver.valueOf(owner.node).flatMap((each) => resolver.memberTargets(each, name));
      return declaredBy(targets, ts.isNewExpression(owner.node) ? enterNew(owner) : owner.frame);
    });
  }

  function declaredBy(targets: Target[], frame: Frame): Sources {
    return all(targets, (target) => (target.kind === 'declaration' ? heldBy(target.node, frame) : undefined));
  }

  function heldBy(node: ts.Node, frame: Frame): Sources {
    const among = (nodes: (ts.Expression | undefined)[]): Sources => {
      const values = nodes.filter((each) => each !== undefined);
      return values.length > 0 ? all(values, (each) => sourcesOf({ node: each, frame })) : [];
    };
    if (isAssignment(node)) return among([node.right]);
    if (ts.isShorthandPropertyAssignment(node)) return among([node.name]);
    if (ts.isExportAssignment(node)) return among([node.expression]);
    if (ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node)) return among([node.initializer]);
    if (ts.isGetAccessor(node)) return among(returnedExpressions(node));
    if (!ts.isVariableDeclaration(node) && !ts.isParameter(node) && !ts.isBindingElement(node)) return undefined;
    const assigned = among([node.initializer, ...referencesTo(node).map((use) => assignmentTo(use)?.right)]);
    const supplied = assigned && suppliedTo(node, frame);
    return supplied && [...supplied, ...assigned];
  }

  function suppliedTo(
    node: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
    frame: Frame,
  ): Sources {
    if (ts.isVariableDeclaration(node)) return ts.isVariableStatement(node.parent.parent) ? [] : undefined;
    if (ts.isBindingElement(node)) {
      const name = ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken ? boundName(node) : undefined;
      return name === undefined ? undefined : inMember(heldBy(node.parent.parent, frame), name);
    }
    if (node.dotDotDotToken) return undefined;
    const frames = frameOf(node, frame) ? [frame] : makersFor(node, frame);
    if (frames.length > 0) return all(frames, (each) => givenBy(argumentsFrom(node, each)));
    return all(outside?.callsOf(node.parent), ({ arguments: written = [] as readonly ts.Expression[] }) =>
      written.some(ts.isSpreadElement)
        ? undefined
        : givenBy(written.slice(positionOf(node)).map((each) => ({ node: each, frame: TOP }))),
    );
  }

  function givenBy(passed: Placed[] | undefined): Sources {
    return passed && (passed[0] ? sourcesOf(passed[0]) : []);
  }

  function returnedBy(call: ts.CallExpression, caller: Frame): Sources {
    const [fn, ...others] = calleesOf(resolver, call).filter(hasBody);
    if (!fn || others.length > 0) return undefined;
    const receiver = methodCall(call)?.receiver;
    const owner = receiver && unwrap(receiver);
    const outer = owner && isInvocation(owner) ? enterNew({ node: owner, frame: caller }) : caller;
    return all(returnedExpressions(fn), (node) => sourcesOf({ node, frame: { fn, call, caller, outer } }));
  }

  const sources = sourcesOf(object) ?? [];
  return sources.filter(({ node }) => ts.isNewExpression(node)).map(enterNew);
}
