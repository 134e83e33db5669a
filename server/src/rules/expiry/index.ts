import type { Rule } from '../rule';
import { maxTtl } from './max-ttl';
import { noInvalidTtl } from './no-invalid-ttl';
import { noTtlOverwrite } from './no-ttl-overwrite';
import { noTtlUnitMismatch } from './no-ttl-unit-mismatch';
import { noWindowReset } from './no-window-reset';
import { requireAtomicExpire } from './require-atomic-expire';
import { requireTtl } from './require-ttl';

export const expiryRules: Rule[] = [
  requireTtl,
  requireAtomicExpire,
  maxTtl,
  noTtlUnitMismatch,
  noInvalidTtl,
  noTtlOverwrite,
  noWindowReset,
];
