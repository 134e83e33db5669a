import type { Rule } from '../rule';
import { requireTtl } from './require-ttl';

export const expiryRules: Rule[] = [requireTtl];
