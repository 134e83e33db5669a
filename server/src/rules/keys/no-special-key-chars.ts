import { manualFix } from '../../fixes/fix';
import { fixedText, renamesByShape, SPECIAL } from '../../fixes/replace-special-chars';
import { messages } from '../../messages';
import { shapeId } from '../../model/sameness';
import { keysByPlace } from '../../patterns/keys/spelt-keys';
import { describeParts } from '../../resolve/value';
import type { Rule } from '../rule';

export const noSpecialKeyChars: Rule = {
  id: 'no-special-key-chars',
  summary: 'A key with a space, a line break, a quote or a control character in it.',
  severity: 'warning',
  fix: 'replace them',
  seesThrough: true,
  *check(context) {
    for (const [at, key] of keysByPlace(context)) {
      const [character] = SPECIAL.exec(fixedText(key.parts)) ?? [];
      if (character === undefined) continue;
      yield {
        at,
        calls: [key.call],
        message: messages().keys.specialCharacter({ key: describeParts(key.parts), character: kindOf(character) }),
        fixes: () => [
          manualFix(messages().keys.replaceSpecialCharacters, renamesByShape(context).get(shapeId(key.parts))),
        ],
      };
    }
  },
};

function kindOf(character: string): 'quote' | 'lineBreak' | 'control' | 'space' {
  if (/['"`]/.test(character)) return 'quote';
  if (/[\r\n]/.test(character)) return 'lineBreak';
  return /\p{Cc}/u.test(character) ? 'control' : 'space';
}
