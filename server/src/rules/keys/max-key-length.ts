import { ts } from 'ts-morph';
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
  *check(context) {
    const { maxKeyBytes } = context.settings.limits;
    for (const [at, { call, parts }] of keysByPlace(context)) {
      const bytes = leastBytes(context.usage, [...call.client.keyPrefix, ...parts]);
      if (bytes > maxKeyBytes) {
        yield {
          at,
          calls: [call],
          message: `This key is at least ${bytes} bytes long, over the limit of ${maxKeyBytes}, and costs that in memory and in every request. Shorten its segments.`,
        };
      } else if (parts.some((part) => typeof part !== 'string' && isSerialisedObject(context, part))) {
        yield {
          at,
          calls: [call],
          message:
            'A serialised object makes a key of any length, which changes with the order of the properties. Use the fields that identify it, or a hash of them.',
        };
      }
    }
  },
};

function isSerialisedObject({ usage }: SourceContext, part: ts.Expression): boolean {
  return jsonTextsOf(usage, part).some(({ arguments: [subject] }) => subject && !primitivesOf(usage.resolver, subject));
}
