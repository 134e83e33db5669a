import type { Rule } from '../rule';
import { noKeys } from './no-keys';

export const commandRules: Rule[] = [noKeys];
