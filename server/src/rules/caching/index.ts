import type { Rule } from '../rule';
import { noCheckThenSet } from './no-check-then-set';
import { noRacyUpdate } from './no-racy-update';
import { noTimestampMember } from './no-timestamp-member';
import { noUnownedUnlock } from './no-unowned-unlock';
import { preferDeleteOnWrite } from './prefer-delete-on-write';
import { requireInvalidation } from './require-invalidation';
import { requireNullCaching } from './require-null-caching';
import { requireStampedeGuard } from './require-stampede-guard';
import { requireTtlJitter } from './require-ttl-jitter';

export const cachingRules: Rule[] = [
  requireTtlJitter,
  requireNullCaching,
  requireStampedeGuard,
  preferDeleteOnWrite,
  requireInvalidation,
  noUnownedUnlock,
  noRacyUpdate,
  noCheckThenSet,
  noTimestampMember,
];
