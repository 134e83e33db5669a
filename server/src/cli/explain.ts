import { readFileSync } from 'node:fs';
import { rulePagePath } from '../rules/pages';
import { ruleNamed } from './rule-named';

/** `redis-lint explain`. */
export function explain(id: string): void {
  process.stdout.write(readFileSync(rulePagePath(ruleNamed(id).id), 'utf8'));
}
