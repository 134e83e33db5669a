import { ts } from 'ts-morph';
import { callTaking } from '../flow/step-forward';
import type { Outside } from '../resolve/resolved';
import { createResolver } from '../resolve/resolver';
import { callsInOrder, type Invocation, isFunction, isInvocation } from '../syntax/nodes';
import { fileOfSlot, nodeAt, type Slot, slotOf } from '../syntax/slots';
import { DEPTH } from '../workspace/memo';
import type { Project } from '../workspace/project';
import { Judge } from './judge';
import { keyOf, type Link } from './link';
import type { Outlines } from './outlines';
import { Walk } from './walk';

/**
 * What the resolver may ask of the rest of a workspace. It rests on the outlines alone, and not on what has been
 * linked so far, so the resolver's answers do not depend on the order of work.
 */
export function outsideOf(
  project: Project,
  id: string,
  outlines: Outlines,
  isServed: (file: string) => boolean,
): Outside {
  const { memo } = project;

  function findCalls(fn: Slot): Slot[] {
    const home = fileOfSlot(fn);
    const plain = { project, outside: undefined, isOpaque: () => false, isAlike: () => false, variant: '' };
    const judge = new Judge([createResolver(plain, 'annotations'), createResolver(plain, 'assignments')]);
    const calls = new Set<Slot>();
    const links = new Map<string, Link>();
    const add = (link: Link): unknown => links.has(keyOf(link)) || links.set(keyOf(link), link);
    const seek = (slot: Slot): unknown => add({ kind: 'declaration', slot, sought: { origin: slot } });
    seek(fn);
    for (const [key, link] of links) {
      // A test's mock is no rival to the real client, and a test's client says nothing of what is served.
      const files = memo.ask(`${id} reached ${isServed(home)} ${key}`, () =>
        outlines.reachedBy(link).filter((file) => isServed(file) || !isServed(home)),
      );
      for (const tree of [...new Set(link.kind === 'member' ? [home, ...files] : files)].flatMap(
        (file) => project.tree(file) ?? [],
      )) {
        const walk = new Walk(tree, judge, false).from(link);
        for (const call of walk.calls.keys()) calls.add(slotOf(call));
        for (const each of walk.links) add(outlines.cheapest(each));
        for (const subclass of walk.subclasses) {
          for (const call of callsInOrder(subclass).filter(isSuperCall)) calls.add(slotOf(call));
          if (!subclass.members.some(ts.isConstructorDeclaration)) seek(slotOf(subclass));
        }
      }
    }
    return [...calls];
  }

  const slotsOfCalls = (fn: Slot): Slot[] =>
    memo.ask(`${id} calls ${fn}`, () => memo.of(`${id} calls ${fn}`, () => findCalls(fn)).value);

  return {
    callsOf(fn) {
      if (!isFunction(fn) || callTaking(fn)) return [];
      return slotsOfCalls(slotOf(ts.isConstructorDeclaration(fn) ? fn.parent : fn)).flatMap((slot) => {
        const tree = project.tree(fileOfSlot(slot), DEPTH.entered);
        const call = tree && nodeAt(tree, slot);
        if (call) memo.enter(call);
        return call && isInvocation(call) ? call : [];
      });
    },
    filesAssigning: (name) => memo.ask(`${id} assigning ${name}`, () => outlines.assigning(name).filter(isServed)),
    filesImplementing: (name) =>
      memo.ask(`${id} implementing ${name}`, () => outlines.implementing(name).filter(isServed)),
    isLoadedOnDemand: (file) => memo.ask(`${id} on demand ${file}`, () => outlines.isLoadedOnDemand(file, isServed)),
    share: (key, make, use) => memo.use(memo.ofNodes(`${id} ${key}`, 0, make), use),
  };
}

function isSuperCall({ expression }: Invocation): boolean {
  return expression.kind === ts.SyntaxKind.SuperKeyword;
}
