import { readFileSync } from 'node:fs';
import { version } from '../../../../package.json';
import { ALL_RULES } from '../../rules';
import { rulePagePath } from '../../rules/pages';
import type { RuleInfo } from '../../rules/rule';
import type { ReportedFinding } from '../reported';
import { repositoryPath } from './repository-path';
import { noteLines, type Report } from './summary';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note', off: 'none' };

/** SARIF 2.1.0. */
export function sarifReport({ findings, run }: Report): string {
  const notifications = noteLines(run).map((note) => ({ level: 'warning', message: plainMessage(note) }));
  const sarifRun = {
    tool: { driver: { name: 'redis-lint', version, rules: ALL_RULES.map(describeRule) } },
    invocations: [{ executionSuccessful: !run.hasFailed, toolExecutionNotifications: notifications }],
    columnKind: 'utf16CodeUnits',
    results: findings.map(describeFinding),
  };
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [sarifRun] },
    null,
    2,
  );
}

function describeRule({ id, summary, severity }: RuleInfo): object {
  // Links between pages lead nowhere outside the package.
  const page = readFileSync(rulePagePath(id), 'utf8').replace(/\[([^\]]+)\]\([^)]+\.md[^)]*\)/g, '$1');
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: page, markdown: page },
    defaultConfiguration: { enabled: severity !== 'off', level: LEVELS[severity] },
  };
}

function describeFinding(finding: ReportedFinding): object {
  const { rule, severity, message, file, line, column, endLine, endColumn, related, fingerprint } = finding;
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  const relatedLocations = related.map((place, id) => ({
    id,
    message: plainMessage(place.message),
    physicalLocation: physicalLocation(place.file, { startLine: place.line, startColumn: place.column }),
  }));
  return {
    ruleId: rule,
    ruleIndex: ALL_RULES.findIndex(({ id }) => id === rule),
    level: LEVELS[severity],
    message: plainMessage(message),
    locations: [{ physicalLocation: physicalLocation(file, region) }],
    relatedLocations: related.length > 0 ? relatedLocations : undefined,
    partialFingerprints: { 'redisLint/v1': fingerprint },
  };
}

function physicalLocation(file: string, region: object): object {
  return { artifactLocation: { uri: repositoryPath(file).split('/').map(encodeURIComponent).join('/') }, region };
}

/** In a SARIF message, brackets make a link and braces a placeholder. */
function plainMessage(text: string): { text: string } {
  return { text: text.replace(/\\(?=\\*[[\]])|[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}
