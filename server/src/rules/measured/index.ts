import type { Rule } from '../rule';
import { measuredBigKey } from './measured-big-key';
import { measuredMassExpiry } from './measured-mass-expiry';
import { measuredMissingTtl } from './measured-missing-ttl';

export const measuredRules: Rule[] = [measuredBigKey, measuredMissingTtl, measuredMassExpiry];
