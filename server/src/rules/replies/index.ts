import type { Rule } from '../rule';

export const replyRules: Rule[] = [];
