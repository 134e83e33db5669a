import { closest } from 'fastest-levenshtein';
import type { TextEdit } from '../fixes/edits/edit';
import { manualFix } from '../fixes/fix';
import { messages } from '../messages';
import { ALL_RULES } from '../rules';
import { unusedSuppression } from '../rules/comments/unused-suppression';
import { measuredRules } from '../rules/measured';
import type { Report } from '../rules/rule';
import { type Directive, DIRECTIVE_KINDS, DIRECTIVE_PREFIX, type Word } from './directives';
import type { Checked } from './finding';
import { levelOf } from './levels';

const RULES = new Map(ALL_RULES.map((rule) => [rule.id, rule]));

/**
 * The reports of `unused-suppression`. With no `used`, only misspellings are reported.
 * Their fixes are manual: a comment holds its author's reason, and its finding may be gone only for the moment.
 */
export function* staleDirectives(
  { text, settings, context }: Checked,
  directives: Directive[],
  used?: Set<Word>,
): Iterable<Report> {
  const isDisabled = new Set<string>();
  for (const directive of directives) {
    const { kind, rules } = directive;
    if (!DIRECTIVE_KINDS.includes(kind.text)) {
      yield misspelt(kind, DIRECTIVE_KINDS, (nearest) =>
        messages().comments.unknownDirective({ name: DIRECTIVE_PREFIX + kind.text, nearest }),
      );
      continue;
    }
    for (const word of rules.length > 0 ? rules : [kind]) {
      const rule = RULES.get(word.text);
      if (word !== kind && !rule) {
        yield misspelt(word, [...RULES.keys()], (nearest) =>
          messages().comments.unknownRule({ name: word.text, nearest }),
        );
        continue;
      }
      if (kind.text === 'disable') isDisabled.add(rule?.id ?? '*');
      const hasSomethingToEnable = rule ? isDisabled.has(rule.id) || isDisabled.has('*') : isDisabled.size > 0;
      const isStale = kind.text === 'enable' ? !hasSomethingToEnable : !used?.has(word);
      // A rule that is off here may be on in another preset or another checkout.
      if (!used || !isStale || rule === unusedSuppression || (rule && levelOf(rule, settings) === 'off')) continue;
      // So may the measured file be there.
      if (measuredRules.some((each) => each === rule) && !context?.workspace?.measured) continue;
      yield {
        at: rule ? word : directive,
        message:
          kind.text === 'enable'
            ? messages().comments.nothingDisabled
            : messages().comments.silencesNothing({ rule: rule?.id }),
        fixes: () => [manualFix(messages().comments.removeSuppression, [removal(text, directive, word)])],
      };
    }
  }
}

function misspelt(word: Word, valid: string[], describe: (nearest: string) => string): Report {
  const nearest = closest(word.text, valid);
  return {
    at: word,
    message: describe(nearest),
    fixes: () => [manualFix(messages().comments.changeTo({ name: nearest }), [{ ...word, text: nearest }])],
  };
}

/** Removes one rule of several, or else the comment, with its line if nothing else is on it. */
function removal(text: string, { rules, start, end }: Directive, word: Word): TextEdit {
  const [previous, next] = [rules[rules.indexOf(word) - 1], rules[rules.indexOf(word) + 1]];
  if (previous) return { start: previous.end, end: word.end, text: '' };
  if (next) return { start: word.start, end: next.start, text: '' };

  const before = text.slice(start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1, start);
  const after = /^.*(?:\r?\n)?/.exec(text.slice(end))?.[0] ?? '';
  // In JSX the comment has braces round it, which go with it.
  const isAlone = /^(?:|\{\})$/.test(before.trim() + after.trim());
  if (isAlone) return { start: start - before.length, end: end + after.length, text: '' };
  return { start: after.trim() ? start : start - (before.length - before.trimEnd().length), end, text: '' };
}
