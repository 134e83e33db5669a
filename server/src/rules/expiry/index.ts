import type { Rule } from '../rule';
import { maxTtl } from './max-ttl';
import { requireAtomicExpire } from './require-atomic-expire';
import { requireTtl } from './require-ttl';

export const expiryRules: Rule[] = [requireTtl, requireAtomicExpire, maxTtl];
