import type { Rule } from '../rule';

export const connectionRules: Rule[] = [];
