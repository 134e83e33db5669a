import type { RuleInfo } from '../rule';

/** It judges the other rules' findings, so the linter runs it after them. */
export const unusedSuppression: RuleInfo = {
  id: 'unused-suppression',
  summary: 'A suppression comment that silences nothing, or is misspelt.',
  severity: 'warning',
  fix: 'remove or respell it',
};
