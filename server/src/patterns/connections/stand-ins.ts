import { ts } from 'ts-morph';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { basesOf } from '../../resolve/members';
import { may, must, type Resolved } from '../../resolve/resolved';
import { calledName, declaredName, findAll, perNode, unwrap } from '../../syntax/nodes';
import { isHandle } from './stock-clients';

/**
 * Whether a receiver that is known only by its type may be an object of the application's own: a subclass that overrides
 * the call's method, or something else that is cast to the client's type.
 */
export function mayBeStandIn(context: SourceContext, { node, receiver }: Operation): boolean {
  const { usage } = context;
  const { resolver, tracer, handles } = usage;
  const isMade = (each: Resolved): boolean => each.kind === 'external' && handles.of(each)?.made !== undefined;
  if (must(tracer.valueOf(receiver), isMade)) return false;
  const isClient = (each: Resolved): boolean => isHandle(usage, each);
  return candidatesFor(context).some((each) => {
    if (ts.isAsExpression(each)) {
      const isOwn = may(tracer.valueOf(unwrap(each)), ({ kind }) => kind === 'instance');
      return isOwn && may(resolver.typeOf(each.type), isClient);
    }
    const overrides = each.members.some((member) => declaredName(member) === calledName(node));
    return overrides && basesOf(resolver, { kind: 'instance', node: each }).some(isClient);
  });
}

/** Spares parsing the files that have neither. */
const MAY_STAND_IN = /\b(?:extends|as)\s+[\w.]*(?:redis|valkey|cluster)/i;

const candidatesIn = perNode((file: ts.SourceFile) =>
  MAY_STAND_IN.test(file.text) ? [...findAll(file, ts.isClassLike), ...findAll(file, ts.isAsExpression)] : [],
);

const candidatesFor = perAnalysis(({ usage, workspace, file }) => {
  const { project } = usage.resolver;
  const others = [' extends ', ' as '].flatMap((word) => workspace?.filesMentioning(word) ?? []);
  const trees = [...new Set(others)].flatMap((other) =>
    MAY_STAND_IN.test(project.text(other) ?? '') ? (project.tree(other) ?? []) : [],
  );
  return [...new Set([file, ...trees])].flatMap(candidatesIn);
});
