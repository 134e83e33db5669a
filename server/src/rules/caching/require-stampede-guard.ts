import { ts } from 'ts-morph';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import { type CacheFill, cacheFills } from '../../patterns/caching/fills';
import { callsExcluder, mayRunAlone } from '../../patterns/caching/mutual-exclusion';
import type { Rule } from '../rule';

export const requireStampedeGuard: Rule = {
  id: 'require-stampede-guard',
  summary: 'A cache fill that every concurrent miss runs for itself.',
  severity: 'hint',
  seesThrough: 'pass-throughs',
  *check(context) {
    const unguarded = [...cacheFills(context).values()].filter((fill) => !isGuarded(context, fill));
    for (const read of new Set(unguarded.map(({ read }) => read)))
      yield { calls: [read], message: messages().caching.stampede };
  },
};

function isGuarded(context: SourceContext, { read, loads }: CacheFill): boolean {
  return (
    mayRunAlone(context, read.node) ||
    // A promise that was made elsewhere may be one that all callers share.
    loads.some((load) => !ts.isCallExpression(load) || callsExcluder(context, load))
  );
}
