import { pathToFileURL } from 'node:url';
import type { ESLint, Linter, Rule, SourceCode } from 'eslint';
import { name, version } from '../../../package.json';
import { isAtLeastLevel, type Preset } from '../settings/settings';
import { SOURCE_RULES } from '../rules';
import { unusedSuppression } from '../rules/comments/unused-suppression';
import { rulePagePath } from '../rules/pages';
import type { RuleInfo } from '../rules/rule';
import { field } from '../workspace/manifest';
import { Engine, type Problem } from './engine';

const RULES: RuleInfo[] = [...SOURCE_RULES, unusedSuppression];

const engine = new Engine();
/** ESLint creates every rule of a file before it runs one, so a single analysis serves them all. */
const passes = new WeakMap<SourceCode, { rules: RuleInfo[]; problems?: Problem[] }>();

function toEslintRule(rule: RuleInfo): Rule.RuleModule {
  return {
    meta: {
      type: isAtLeastLevel(rule.severity, 'warning') ? 'problem' : 'suggestion',
      docs: { description: rule.summary, url: pathToFileURL(rulePagePath(rule.id)).href },
      fixable: 'code',
      hasSuggestions: true,
      schema: [],
    },
    create(context) {
      const { sourceCode, filename, settings } = context;
      const known = passes.get(sourceCode);
      const pass = known && !known.problems ? known : { rules: [] };
      passes.set(sourceCode, pass);
      pass.rules.push(rule);
      const preset = field(settings, name, 'preset') === 'strict' ? 'strict' : undefined;
      return {
        Program() {
          pass.problems ??= engine.problemsIn(filename, sourceCode.text, pass.rules, preset);
          for (const { start, end, message, fix, suggestions } of pass.problems.filter(
            (each) => each.rule === rule.id,
          )) {
            context.report({
              loc: { start: sourceCode.getLocFromIndex(start), end: sourceCode.getLocFromIndex(end) },
              message,
              fix: fix && (() => fix),
              suggest: suggestions.map(({ title, edit }) => ({ desc: title, fix: () => edit })),
            });
          }
        },
      };
    },
  };
}

function configOf(preset: Preset): Linter.Config {
  const rules = RULES.filter(({ severity }) => preset === 'strict' || isAtLeastLevel(severity, 'warning'));
  return {
    name: `${name}/${preset}`,
    plugins: { [name]: plugin },
    settings: { [name]: { preset } },
    rules: Object.fromEntries(
      rules.map(({ id, severity }) => [`${name}/${id}`, severity === 'error' ? 'error' : 'warn']),
    ),
  };
}

export const plugin: ESLint.Plugin = {
  meta: { name, version },
  rules: Object.fromEntries(RULES.map((rule) => [rule.id, toEslintRule(rule)])),
};
plugin.configs = { recommended: configOf('recommended'), strict: configOf('strict') };
