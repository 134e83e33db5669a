import type { Rule } from '../rule';
import { requireJobRemoval } from './require-job-removal';
import { requirePendingReclaim } from './require-pending-reclaim';
import { requireUnsubscribe } from './require-unsubscribe';

export const messagingRules: Rule[] = [requireUnsubscribe, requirePendingReclaim, requireJobRemoval];
