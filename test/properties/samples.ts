import { readFileSync } from 'node:fs';
import { SOURCE_RULES } from '../../server/src/rules';
import { examples } from '../docs/examples';
import { ROOT } from '../support/lint';

/** The bad and the good examples of every rule's page, which between them reach every rule and client. */
export const SOURCES = SOURCE_RULES.flatMap(({ id }) => {
  const page = readFileSync(`${ROOT}/docs/rules/${id}.md`, 'utf8');
  return [...examples(page, 'Bad'), ...examples(page, 'Good')].map(({ text }) => text);
});
