import type { ConfContext, Rule } from '../rule';

export const confRules: Rule<ConfContext>[] = [];
