import { type ConfFile, confOf } from '../../conf/conf-file';
import { manualFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { ConfContext } from '../../model/context';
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
      .filter(([command, category]) => users.length > 0 && users.every((rules) => allows(rules, command, category)))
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

/** The ACL rules of the default user, or when that is off, of each user that is on. */
function applicationUsers(conf: ConfFile): string[][] {
  const users = new Map<string, string[]>();
  for (const { args } of conf.all('user')) {
    const [name = '', ...words] = args.map((word) => word.text);
    const rules = users.get(name) ?? [];
    for (const word of words) rules.push(word.toLowerCase());
    users.set(name, rules);
  }
  const defaultUser = users.get('default') ?? ['on', '+@all'];
  return isOn(defaultUser) ? [defaultUser] : [...users.values()].filter(isOn);
}

function isOn(rules: string[]): boolean {
  return rules.findLast((rule) => rule === 'on' || rule === 'off' || rule === 'reset') === 'on';
}

/** A declared user starts with no commands, and the last rule that covers a command decides. */
function allows(rules: string[], command: string, category: string): boolean {
  const names = [command.toLowerCase(), category, ...SHARED_CATEGORIES];
  const granting = ['allcommands', ...names.map((name) => `+${name}`)];
  const denying = ['nocommands', 'reset', ...names.map((name) => `-${name}`)];
  return granting.includes(rules.findLast((rule) => granting.includes(rule) || denying.includes(rule)) ?? '');
}
