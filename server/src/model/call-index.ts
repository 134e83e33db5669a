import type { ts } from 'ts-morph';
import { countEndedBy } from '../flow/guards';
import { addTo, enclosingScope } from '../syntax/nodes';
import type { Key, Operation } from './operation';
import { keyId, mayShareKeys, shapeId } from './sameness';

/** Looking further would make a function with thousands of calls on one key quadratic. */
export const REACH = 12;

/** Finds the calls that belong with a call without a pass over all of them, which would make a rule quadratic. */
export class CallIndex {
  private readonly byNode = new Map<ts.Node, Operation>();
  private readonly byScope = new Map<ts.Node, Operation[]>();
  private readonly byShapeAndCommand = new Map<string, Operation[]>();
  private readonly byScopeAndKey = new Map<ts.Node, Map<string, { call: Operation; end: number }[]>>();

  constructor(calls: Operation[]) {
    for (const call of calls) {
      const scope = enclosingScope(call.node);
      if (!call.inScript) this.byNode.set(call.node, call);
      addTo(this.byScope, scope, call);
      const keys = this.byScopeAndKey.get(scope) ?? new Map<string, { call: Operation; end: number }[]>();
      this.byScopeAndKey.set(scope, keys);
      for (const id of new Set(call.keys.map(keyId))) addTo(keys, id, { call, end: call.name.end });
      for (const shape of new Set(call.keys.map((key) => shapeId(key.parts)))) {
        if (shape !== undefined) addTo(this.byShapeAndCommand, `${call.command} ${shape}`, call);
      }
    }
  }

  /** The Redis call that a call expression is. */
  at(node: ts.Node): Operation | undefined {
    return this.byNode.get(node);
  }

  /** The calls directly in a function, or at the top level of the file, in source order. */
  inScope(scope: ts.Node): Operation[] {
    return this.byScope.get(scope) ?? [];
  }

  /** The calls on this very key that are directly in a function and nearest to a place, in source order. */
  onKey(key: Key, scope: ts.Node, place: ts.Node): Operation[] {
    const group = this.byScopeAndKey.get(scope)?.get(keyId(key)) ?? [];
    const middle = countEndedBy(group, place.pos);
    return group
      .slice(Math.max(0, middle - REACH), middle + REACH + 1)
      .map(({ call }) => call)
      .filter(({ client }) => mayShareKeys(client, key.client));
  }

  /** The calls of some commands, anywhere in the file, on a key with the same fixed text. */
  onShape(key: Key, commands: Iterable<string>): Operation[] {
    const shape = shapeId(key.parts);
    if (shape === undefined) return [];
    return [...commands].flatMap((command) => this.byShapeAndCommand.get(`${command} ${shape}`) ?? []);
  }
}
