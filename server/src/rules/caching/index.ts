import type { Rule } from '../rule';

export const cachingRules: Rule[] = [];
