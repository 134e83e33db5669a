import { messages } from '../../messages';
import type { Rule } from '../rule';

export const noMonitor: Rule = {
  id: 'no-monitor',
  summary: 'MONITOR, which copies every command to one client.',
  severity: 'warning',
  *check({ operations }) {
    for (const call of operations) {
      if (call.command !== 'MONITOR') continue;
      yield { calls: [call], message: messages().commands.monitor };
    }
  },
};
