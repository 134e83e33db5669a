import { expect, it } from 'vitest';
import { applyEdits } from '../../../server/src/fixes/edits/edit';
import { sourceFor } from '../../support/clients';
import { lintText, withOffers } from '../../support/lint';

const reading = (keys: string[], top = '') =>
  sourceFor(
    'ioredis5',
    `${top}export async function read(id: string, email: string) {\n${keys.map((key) => `  await redis.get(\`${key}\`);\n`).join('')}}`,
  );

/** Fixes one finding at a time, from the top (0) or from the bottom (-1). */
function fixedFrom(end: number, text: string): string {
  const fix = withOffers(lintText(text, {}))
    .filter(({ rule }) => rule === 'prefer-key-builder')
    .flatMap((finding) => finding.fixes())
    .at(end);
  return fix ? fixedFrom(end, applyEdits(text, fix.edits)) : text;
}

const buildersIn = (text: string) => Array.from(text.matchAll(/^function (.+?)\(/gm), ([, name]) => name);

it.each<[string[], string[]]>([
  [
    ['user:${id}:settings', 'org:${id}:settings'],
    ['userSettingsKey', 'orgSettingsKey'],
  ],
  [
    ['blue:settings:${id}', 'green:settings:${id}'],
    ['blueSettingsKey', 'greenSettingsKey'],
  ],
  [
    ['till:user:${id}', 'till:cart:${id}'],
    ['userKey', 'cartKey'],
  ],
  [['lock:sync:${id}'], ['lockSyncKey']],
  [['product:v2:${id}'], ['productKey']],
  [['v2:till:product:${id}'], ['productKey']],
  [
    ['shop:product:v1:${id}', 'shop:product:v2:${id}'],
    ['productV1Key', 'productV2Key'],
  ],
  [
    ['shop:user:${id}', 'shop:user:${id}:${email}'],
    ['userKey', 'userByEmailKey'],
  ],
  [
    ['用户:${id}:设置', '组织:${id}:设置'],
    ['用户设置Key', '组织设置Key'],
  ],
  [
    ['पुस्तक:${id}', 'заказ:${id}:статус'],
    ['पुस्तकKey', 'заказСтатусKey'],
  ],
  [
    ['session:${email}', 'session:${email}:${sessionId}'],
    ['sessionKey', 'sessionByIdKey'],
  ],
  [
    ['usage:model:daily:regional:breakdown:input:${id}', 'usage:model:daily:regional:breakdown:output:${id}'],
    ['modelDailyBreakdownInputKey', 'modelDailyBreakdownOutputKey'],
  ],
  [['reset:token:${email}'], ['resetTokenKey']],
  [['2fa:${id}'], ['keyFor2fa']],
  [['shop:user:${id}', 'shop:user-${id}'], []],
])('names and orders the builders of %j alike, whichever is fixed first', (keys, names) => {
  const fixed = fixedFrom(0, reading(keys));
  expect(buildersIn(fixed)).toEqual(names);
  expect(fixedFrom(-1, reading(keys))).toBe(fixed);
});

it('puts builders below the constants that they use', () => {
  const source = reading(['${APP}:user:${id}', 'shop:cart:${id}'], "const APP = 'shop';\nconst TTL = 60;\n");
  for (const end of [0, -1]) {
    expect(fixedFrom(end, source)).toMatch(
      /const TTL = 60;\n\nfunction userKey[^]*\n}\n\nfunction cartKey[^]*\n}\n\nexport/,
    );
  }
});
