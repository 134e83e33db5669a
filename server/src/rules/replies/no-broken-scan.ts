import { SCANS } from '../../redis/commands';
import type { Rule } from '../rule';
import { checkCursor } from './scan-cursor';
import { checkEmptyPage } from './scan-empty-page';
import { checkItems } from './scan-items';

export const noBrokenScan: Rule = {
  id: 'no-broken-scan',
  summary: 'A scan loop that never ends, ends early, or mistakes pages for keys.',
  severity: 'error',
  fix: 'mend the loop',
  *check(context) {
    for (const call of context.calls) {
      if (!SCANS.has(call.command) || call.batch) continue;
      const misread = call.form === 'iterator' ? checkItems(context, call) : checkCursor(context, call);
      const fault = misread ?? checkEmptyPage(call);
      if (fault) yield { ...fault, at: call.name, calls: [call] };
    }
  },
};
