import { cachingRules } from './caching';
import { commandRules } from './commands';
import { unusedSuppression } from './comments/unused-suppression';
import { confRules } from './conf';
import { connectionRules } from './connections';
import { expiryRules } from './expiry';
import { keyRules } from './keys';
import { keyspaceRules } from './keyspace';
import { measuredRules } from './measured';
import { messagingRules } from './messaging';
import { replyRules } from './replies';
import type { Rule, RuleInfo } from './rule';
import { scriptRules } from './scripts';
import { valueRules } from './values';

const SOURCE_FAMILIES: Record<string, Rule[]> = {
  Keys: keyRules,
  Keyspace: keyspaceRules,
  Values: valueRules,
  Expiry: expiryRules,
  Commands: commandRules,
  Connections: connectionRules,
  Caching: cachingRules,
  Replies: replyRules,
  Scripts: scriptRules,
  Messaging: messagingRules,
  'Measured data': measuredRules,
};

export const SOURCE_RULES = Object.values(SOURCE_FAMILIES).flat();
export const CONF_RULES = confRules;

/** Every rule, under its heading in the rule index. */
export const RULE_FAMILIES: Record<string, RuleInfo[]> = {
  ...SOURCE_FAMILIES,
  'redis.conf': CONF_RULES,
  Comments: [unusedSuppression],
};
export const ALL_RULES = Object.values(RULE_FAMILIES).flat();
