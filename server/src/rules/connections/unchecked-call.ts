import { messages } from '../../messages';
import { unprovedCalls } from '../../patterns/unproved-calls';
import { calledName, isJavaScript, nameOfCall } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const uncheckedCall: Rule = {
  id: 'unchecked-call',
  summary: 'A call that only Redis has, on a receiver that cannot be proved to be a client.',
  severity: 'info',
  *check(context) {
    for (const [first, ...others] of unprovedCalls(context).values()) {
      if (!first) continue;
      const data = { method: calledName(first), count: others.length + 1, isJavaScript: isJavaScript(context.file) };
      yield { at: nameOfCall(first), message: messages().connections.unchecked(data) };
    }
  },
};
