import { unusedSuppression } from '../rules/comments/unused-suppression';
import { Lines } from '../syntax/lines';
import { addTo } from '../syntax/nodes';
import type { Directive, Word } from './directives';
import type { Checked, Finding } from './finding';
import { foreignDirectives, lineGovernedFrom } from './foreign-directives';
import { runRules } from './run-rules';
import { staleDirectives } from './stale-directives';

/** Drops the findings that comments silence, and reports the comments that silence none. */
export function suppress(result: Checked, directives: Directive[], isWellFormed: boolean): Checked {
  if (directives.length === 0) return result;
  const used = new Set<Word>();
  const silencers = silencersIn(result, directives);
  const isShown = (finding: Finding): boolean => {
    const words = silencers(finding);
    for (const word of words) used.add(word);
    return words.length === 0;
  };
  const findings = result.findings.filter(isShown);

  // Half-typed code or a failed rule may have lost a finding only for the moment.
  const canJudge = isWellFormed && result.failures.length === 0;
  const rule = { ...unusedSuppression, check: () => staleDirectives(result, directives, canJudge ? used : undefined) };
  const namesThisRule = (word: Word): boolean => word.text === rule.id;
  const stale = runRules([rule], result, result.failures).filter((finding) => !silencers(finding).some(namesThisRule));
  return { ...result, findings: [...findings, ...stale].sort((a, b) => a.start - b.start) };
}

/** Gives the words that silence a finding: its rule's name in a directive, or the kind of one that names no rule. */
function silencersIn({ text, tree }: Checked, directives: Directive[]): (finding: Finding) => Word[] {
  const lines = new Lines(text);
  const foreign = foreignDirectives(tree, lines);
  const byLine = new Map<number, Directive[]>();
  for (const directive of directives) {
    if (directive.kind.text !== 'disable-line' && directive.kind.text !== 'disable-next-line') continue;
    const own = lines.placeOf(directive.end).line;
    const line = directive.kind.text === 'disable-line' ? own : lineGovernedFrom(own, foreign);
    addTo(byLine, line, directive);
  }
  const switches = directives.filter(({ kind }) => kind.text === 'disable' || kind.text === 'enable');

  return ({ rule, start }) => {
    const wordFor = ({ kind, rules }: Directive): Word[] =>
      rules.length === 0 ? [kind] : rules.filter((word) => word.text === rule);
    const last = switches.findLast((directive) => directive.end <= start && wordFor(directive).length > 0);
    const onLine = byLine.get(lines.placeOf(start).line) ?? [];
    return (last?.kind.text === 'disable' ? [...onLine, last] : onLine).flatMap(wordFor);
  };
}
