import type { Rule } from '../rule';
import { keyFormat } from './key-format';
import { maxKeyLength } from './max-key-length';
import { noCrossSlot } from './no-cross-slot';
import { noMultiKeyTransaction } from './no-multi-key-transaction';
import { noSpecialKeyChars } from './no-special-key-chars';
import { noUndefinedInKey } from './no-undefined-in-key';
import { noWildcardKey } from './no-wildcard-key';
import { preferKeyBuilder } from './prefer-key-builder';

export const keyRules: Rule[] = [
  keyFormat,
  preferKeyBuilder,
  noSpecialKeyChars,
  maxKeyLength,
  noMultiKeyTransaction,
  noCrossSlot,
  noWildcardKey,
  noUndefinedInKey,
];
