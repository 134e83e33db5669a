import type { Rule } from '../rule';
import { noCheckThenSet } from './no-check-then-set';
import { noRacyUpdate } from './no-racy-update';
import { noTimestampMember } from './no-timestamp-member';
import { noUnownedUnlock } from './no-unowned-unlock';
import { preferDeleteOnWrite } from './prefer-delete-on-write';
import { requireNullCaching } from './require-null-caching';
import { requireStampedeGuard } from './require-stampede-guard';
import { requireTtlJitter } from './require-ttl-jitter';

export const cachingRules: Rule[] = [
  requireTtlJitter,
  requireNullCaching,
  requireStampedeGuard,
  preferDeleteOnWrite,
  noUnownedUnlock,
  noRacyUpdate,
  noCheckThenSet,
  noTimestampMember,
];
