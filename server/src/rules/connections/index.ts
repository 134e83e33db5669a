import type { Rule } from '../rule';
import { maxRetries } from './max-retries';
import { noClientPerRequest } from './no-client-per-request';
import { requireTimeout } from './require-timeout';

export const connectionRules: Rule[] = [requireTimeout, maxRetries, noClientPerRequest];
