import { type ConfFile, confOf } from '../../conf/conf-file';
import { manualFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { ConfContext } from '../../model/context';
import { namesOperator } from '../../patterns/vocabulary/work-names';
import type { Rule } from '../rule';

/** Each command with its ACL categories, besides those that all three share. */
const COMMANDS = { KEYS: '@read', FLUSHALL: '@write', FLUSHDB: '@write' };
const SHARED_CATEGORIES = ['@all', '@dangerous', '@keyspace', '@slow'];

export const confDangerousCommands: Rule<ConfContext> = {
  id: 'conf-dangerous-commands',
  summary: 'A server on which applications can run KEYS, FLUSHALL or FLUSHDB.',
  severity: 'info',
  fix: 'disable them',
  *check(context) {
    const conf = confOf(context);
    if (!conf.isComplete || conf.value('aclfile')?.text) return;
    const users = applicationUsers(conf);
    const open = Object.entries(COMMANDS)
      .filter(([command]) => !isRenamed(conf, command))
      .filter(([command, category]) => users.some((rules) => allows(rules, command, category)))
      .map(([command]) => command);
    if (open.length === 0) return;
    const renames = conf.last('rename-command');
    const lines = open.map((command) => `rename-command ${command} ""`);
    yield {
      at: (renames ?? conf.last('user'))?.nameWord ?? conf.top,
      message: messages().conf.dangerousCommands({ commands: open }),
      fixes: () => [manualFix(messages().conf.disableCommands({ commands: open }), conf.addLines(lines, renames))],
    };
  },
};

function isRenamed(conf: ConfFile, command: string): boolean {
  return conf.all('rename-command').some(({ args }) => args[0]?.text.toUpperCase() === command);
}

/** The ACL rules of each user that is on, and that is not named as an operator's. */
function applicationUsers(conf: ConfFile): string[][] {
  const users = new Map<string, string[]>();
  for (const { args } of conf.all('user')) {
    const [name = '', ...words] = args.map((word) => word.text);
    const rules = users.get(name) ?? [];
    for (const word of words) rules.push(word.toLowerCase());
    users.set(name, rules);
  }
  if (!users.has('default')) users.set('default', ['on', '+@all']);
  return [...users].flatMap(([name, rules]) => (isOn(rules) && !namesOperator(name) ? [rules] : []));
}

function isOn(rules: string[]): boolean {
  return rules.findLast((rule) => rule === 'on' || rule === 'off' || rule === 'reset') === 'on';
}

/** A declared user starts with no commands, and the last rule that covers a command decides. */
function allows(rules: string[], command: string, category: string): boolean {
  const names = [command.toLowerCase(), category, ...SHARED_CATEGORIES];
  const granting = ['allcommands', ...names.map((name) => `+${name}`)];
  const denying = ['nocommands', 'reset', ...names.map((name) => `-${name}`)];
  // Each selector, in brackets, grants on its own.
  const text = rules.join(' ');
  const sinceReset = text.split(/reset\b|clearselectors/).at(-1);
  const selectors = sinceReset?.match(/(?<=\().*?(?=\))/g) ?? [];
  const sets = [text.replace(/\(.*?\)/g, ''), ...selectors];
  const decides = (rule: string): boolean => granting.includes(rule) || denying.includes(rule);
  return sets.some((set) => granting.includes(set.split(' ').findLast(decides) ?? ''));
}
