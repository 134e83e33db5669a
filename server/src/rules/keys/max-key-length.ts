import type { ts } from 'ts-morph';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import { keysByPlace } from '../../patterns/keys/spelt-keys';
import { jsonTextsOf } from '../../patterns/values/bulk-sources';
import { leastBytes } from '../../patterns/values/sizes';
import { primitivesOf } from '../../resolve/declared-types';
import type { Rule } from '../rule';

export const maxKeyLength: Rule = {
  id: 'max-key-length',
  summary: 'A key with over 128 bytes of fixed text, or with a serialised object in it.',
  severity: 'info',
  seesThrough: true,
  *check(context) {
    const { maxKeyBytes } = context.settings.limits;
    for (const [at, { call, parts }] of keysByPlace(context)) {
      const bytes = leastBytes(context.usage, [...call.client.keyPrefix, ...parts]);
      if (bytes > maxKeyBytes) {
        yield { at, calls: [call], message: messages().keys.longKey({ bytes, limit: maxKeyBytes }) };
      } else if (parts.some((part) => typeof part !== 'string' && isSerialisedObject(context, part))) {
        yield { at, calls: [call], message: messages().keys.serialisedKey };
      }
    }
  },
};

function isSerialisedObject({ usage }: SourceContext, part: ts.Expression): boolean {
  return jsonTextsOf(usage, part).some(({ arguments: [subject] }) => subject && !primitivesOf(usage.resolver, subject));
}
