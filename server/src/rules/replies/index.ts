import type { Rule } from '../rule';
import { noBrokenScan } from './no-broken-scan';
import { noDateFromJson } from './no-date-from-json';
import { noDoubleKeyPrefix } from './no-double-key-prefix';
import { noDoubleParse } from './no-double-parse';
import { noFloatingCommand } from './no-floating-command';
import { noSingleNodeScan } from './no-single-node-scan';
import { noStringArithmetic } from './no-string-arithmetic';
import { noTruthyHgetall } from './no-truthy-hgetall';
import { requireAwait } from './require-await';
import { requireExecCheck } from './require-exec-check';

export const replyRules: Rule[] = [
  requireAwait,
  noTruthyHgetall,
  requireExecCheck,
  noDoubleParse,
  noBrokenScan,
  noSingleNodeScan,
  noDoubleKeyPrefix,
  noFloatingCommand,
  noStringArithmetic,
  noDateFromJson,
];
