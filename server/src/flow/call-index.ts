import type { ts } from 'ts-morph';
import { enclosingScope } from '../project/syntax';
import type { Key, RedisCall } from '../redis/call';
import { keyId, shapeId } from './sameness';

/** Finds the calls that belong with a call without a pass over all of them, which would make a rule quadratic. */
export class CallIndex {
  private readonly byNode = new Map<ts.Node, RedisCall>();
  private readonly byScope = new Map<ts.Node, RedisCall[]>();
  private readonly byShapeAndCommand = new Map<string, RedisCall[]>();
  private readonly byScopeAndKey = new Map<ts.Node, Map<string, RedisCall[]>>();

  constructor(calls: RedisCall[]) {
    for (const call of calls) {
      const scope = enclosingScope(call.node);
      this.byNode.set(call.node, call);
      append(this.byScope, scope, call);
      const keys = this.byScopeAndKey.get(scope) ?? new Map<string, RedisCall[]>();
      this.byScopeAndKey.set(scope, keys);
      for (const id of new Set(call.keys.map(keyId))) append(keys, id, call);
      for (const shape of new Set(call.keys.map((key) => shapeId(key.parts)))) {
        if (shape !== undefined) append(this.byShapeAndCommand, `${call.command} ${shape}`, call);
      }
    }
  }

  /** The Redis call that a call expression is. */
  at(node: ts.Node): RedisCall | undefined {
    return this.byNode.get(node);
  }

  /** The calls directly in a function, or at the top level of the file, in source order. */
  inScope(scope: ts.Node): RedisCall[] {
    return this.byScope.get(scope) ?? [];
  }

  /** The calls on this very key that are directly in a function, in source order. */
  onKey(key: Key, scope: ts.Node): RedisCall[] {
    return [...(this.byScopeAndKey.get(scope)?.get(keyId(key)) ?? [])];
  }

  /** The calls of some commands, anywhere in the file, on a key with the same fixed text. */
  onShape(key: Key, commands: Iterable<string>): RedisCall[] {
    const shape = shapeId(key.parts);
    if (shape === undefined) return [];
    return [...commands].flatMap((command) => this.byShapeAndCommand.get(`${command} ${shape}`) ?? []);
  }
}

export function append<K, T>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}
