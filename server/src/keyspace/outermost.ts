import { type KeyUse, wayOf } from './key-use';

/**
 * Keeps each use at the outermost place where its key is known. Once any caller knows more than a wrapper,
 * that wrapper's open uses stand at all its callers.
 */
export function outermost(uses: KeyUse[]): KeyUse[] {
  const passedUp = new Set(uses.filter(({ nesting }) => nesting.knowsMore).map(({ nesting }) => nesting.callee));
  // What a caller's caller knows lifts the use through every level between.
  for (let size = 0; size < passedUp.size;) {
    size = passedUp.size;
    for (const { nesting } of uses) if (nesting.isOpen && passedUp.has(nesting.home)) passedUp.add(nesting.callee);
  }
  const isLifted = ({ nesting }: KeyUse): boolean => nesting.isOpen && passedUp.has(nesting.home);
  const staying = new Set(uses.filter((use) => !isLifted(use)).map((use) => wayOf(use)));
  return uses.filter((use) => !isLifted(use) && (use.nesting.callee === undefined || !staying.has(wayOf(use, 1))));
}
