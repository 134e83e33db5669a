import { SCANS } from '../../commands/table';
import { checkCursor } from '../../fixes/scan-loop/scan-cursor';
import { checkEmptyPage } from '../../fixes/scan-loop/scan-empty-page';
import { checkItems } from '../../fixes/scan-loop/scan-items';
import { ignoredOptions } from '../../patterns/connections/ignored-options';
import type { Rule } from '../rule';

export const noBrokenScan: Rule = {
  id: 'no-broken-scan',
  summary: 'A scan loop that never ends, ends early, or mistakes pages for keys.',
  severity: 'error',
  fix: 'mend the loop',
  seesThrough: 'pass-throughs',
  *check(context) {
    for (const call of context.operations) {
      if (!SCANS.has(call.command) || call.batch) continue;
      const misread = call.form === 'iterator' ? checkItems(context, call) : checkCursor(context, call);
      const fault = misread ?? checkEmptyPage(call);
      if (!fault) continue;
      // A scan that has lost its pattern would, once mended, hand every key to the loop.
      const fixes = ignoredOptions(context.usage, call).length === 0 ? fault.fixes : undefined;
      yield { ...fault, fixes, at: call.name, calls: [call] };
    }
  },
};
