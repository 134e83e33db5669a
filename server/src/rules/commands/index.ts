import type { Rule } from '../rule';
import { maxBatchSize } from './max-batch-size';
import { noCommandInLoop } from './no-command-in-loop';
import { noEmptyKeyList } from './no-empty-key-list';
import { noFlush } from './no-flush';
import { noKeys } from './no-keys';
import { noMonitor } from './no-monitor';
import { noReadToCount } from './no-read-to-count';
import { noSelect } from './no-select';
import { noUnboundedRead } from './no-unbounded-read';
import { noUncalledCommand } from './no-uncalled-command';
import { requireExec } from './require-exec';
import { requireNoscriptFallback } from './require-noscript-fallback';

export const commandRules: Rule[] = [
  noKeys,
  noFlush,
  noMonitor,
  noSelect,
  noUnboundedRead,
  noCommandInLoop,
  maxBatchSize,
  noEmptyKeyList,
  noReadToCount,
  requireExec,
  noUncalledCommand,
  requireNoscriptFallback,
];
