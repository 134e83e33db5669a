import type { Rule } from '../rule';
import { keyFormat } from './key-format';
import { preferKeyBuilder } from './prefer-key-builder';

export const keyRules: Rule[] = [keyFormat, preferKeyBuilder];
