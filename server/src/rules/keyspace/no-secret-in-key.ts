import { ts } from 'ts-morph';
import { factsOf } from '../../commands/table';
import { convertedValue } from '../../flow/conversions';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import { allWrittenKeys } from '../../patterns/keys/spelt-keys';
import { holesOf } from '../../patterns/string-parts';
import { namesCredential } from '../../patterns/vocabulary/data-names';
import { nameOf } from '../../patterns/vocabulary/words';
import { namesInput } from '../../patterns/vocabulary/work-names';
import { hasType } from '../../resolve/types-of';
import { calledName, contains, enclosingScope, unwrap } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

export const noSecretInKey: Rule = {
  id: 'no-secret-in-key',
  summary: "A password, a client secret or an API key, unhashed, in a key's name.",
  severity: 'warning',
  seesThrough: true,
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const key of allWrittenKeys(context)) {
      // Looking a key up puts it in no SCAN and no backup, and one finding for each secret is enough.
      if (!factsOf(key.call.command).creates) continue;
      if (/hash|digest/i.test(`${key.shape ?? ''} ${key.call.via.length > 0 ? calledName(key.call.node) : ''}`))
        continue;
      for (const part of holesOf(key.parts)) {
        const name = secretIn(context, part);
        if (name === undefined || reported.has(part)) continue;
        reported.add(part);
        const at = contains(enclosingScope(key.call.node), part) ? part : key.call.name;
        yield { at, calls: [key.call], message: messages().keyspace.secret({ name }) };
      }
    }
  },
};

/** The name of the secret that a part holds as it is. What any function has worked on may be a hash. */
function secretIn({ usage }: SourceContext, part: ts.Expression): string | undefined {
  const node = unwrap(convertedValue(unwrap(part)) ?? part);
  const name = nameOf(node);
  if (!namesCredential(name) || hasType(usage, node, 'boolean')) return undefined;
  const variable = variableOf(node);
  const definition = usage.evaluator.definition(node);
  const isWorkedOn =
    (ts.isCallExpression(definition) || ts.isAwaitExpression(definition)) && !namesInput(definition.getText());
  return isWorkedOn || /hash|digest/i.test(definition.getText()) || (variable && isReassigned(variable))
    ? undefined
    : name;
}
