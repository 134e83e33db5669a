import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { applyFix } from '../../server/src/fixes/edits/apply-fix';
import { applyEdits } from '../../server/src/fixes/edits/edit';
import { lintFile } from '../../server/src/linter';
import { joinPath, normalizePath } from '../../server/src/workspace/paths';
import { Project } from '../../server/src/workspace/project';

export const ROOT = normalizePath(fileURLToPath(new URL('../..', import.meta.url)));

/** Code in this folder has the packages of both manifests in reach. */
export const TESTS = joinPath(ROOT, 'test');

/** No such folder exists. Files are placed in it as unsaved buffers. */
export const SAMPLES = joinPath(TESTS, 'samples');

/** A project in which the samples' folder is a workspace of its own. */
export function sampleProject(folder = SAMPLES) {
  const project = new Project();
  project.setBuffer(joinPath(folder, '.git'), '');
  return project;
}

export interface Setting {
  /** The sample's name. */
  file?: string;
  /** Other files beside it. */
  files?: Record<string, string>;
  /** Its redis-lint.json. */
  config?: object;
}

export function lintText(
  text: string,
  { file = 'sample.ts', files = {}, config = {} }: Setting = {},
  folder = SAMPLES,
) {
  const project = sampleProject(folder);
  const all = {
    'package.json': '{ "name": "shop" }',
    'redis-lint.json': JSON.stringify(config),
    ...files,
    [file]: text,
  };
  for (const [name, contents] of Object.entries(all)) project.setBuffer(joinPath(folder, name), contents);
  const result = lintFile(project, joinPath(folder, file));
  if (result.status !== 'checked') throw new Error(`Not checked: ${JSON.stringify(result)}`);
  for (const finding of result.findings) finding.fixes();
  if (result.failures.length > 0) throw result.failures[0].error;
  return result;
}

/** All that the editor has fixes for, also what it does not mark. */
export const withOffers = ({ findings, offers = [] }) => [...findings, ...offers].sort((a, b) => a.start - b.start);

/** Applies a fix of the rule's first finding: the first fix, or the one whose title matches. */
export function fixText(text: string, rule: string, { title = /./, ...setting }: Setting & { title?: RegExp } = {}) {
  const finding = withOffers(lintText(text, setting)).find((each) => each.rule === rule);
  const fix = finding?.fixes().find((each) => title.test(each.title));
  expect(fix, `a fix for ${rule} in\n${text}`).toBeDefined();
  return applyEdits(text, fix!.edits);
}

/** Makes a fix's edits as the command line and the editor do, out of reach of this project's own Prettier settings. */
export function applyFixTo(text: string, edits, { file = 'sample.ts', files = {} }: Setting = {}) {
  const project = new Project();
  for (const [name, contents] of Object.entries({ '.prettierrc': '', ...files }))
    project.setBuffer(joinPath(SAMPLES, name), contents);
  return applyFix(project, joinPath(SAMPLES, file), text, edits);
}
