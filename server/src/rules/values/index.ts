import type { Rule } from '../rule';

export const valueRules: Rule[] = [];
