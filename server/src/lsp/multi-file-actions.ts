import fs from 'node:fs';
import path from 'node:path';
import { type CodeAction, CodeActionKind, type WorkspaceEdit } from 'vscode-languageserver';
import { useKeyModule } from '../fixes/across-files/key-module';
import type { FileTexts } from '../fixes/across-files/modules';
import { shareHelpers } from '../fixes/across-files/share-helpers';
import { lintFile } from '../linter';
import type { Checked, Finding } from '../linter/finding';
import { messages } from '../messages';
import { inlineKeysByShape, readableShape } from '../patterns/keys/inline-keys';
import { preferKeyBuilder } from '../rules/keys/prefer-key-builder';
import { changesBetween } from './changes';
import { toFilesEdit } from './files-edit';
import type { Analysis, Session } from './session';

/** Each file costs an analysis, and the menu is waiting. */
const MAX_FILES = 30;

/** The variant of a fix that has its helper in the client's module. */
export async function sharingAction(
  session: Session,
  analysis: Analysis,
  result: Checked,
  title: string,
  fixed: string,
): Promise<CodeAction[]> {
  const texts = await withSharedHelpers(session, analysis, result, fixed);
  if (texts.get(analysis.file) === fixed) return [];
  return [actionOf(session, messages().editor.withSharedHelper({ title }), texts)];
}

export function withSharedHelpers(
  { project, support }: Session,
  { file, sources }: Analysis,
  first: Checked,
  fixed: string,
): Promise<FileTexts> {
  const mayChange = (module: string): boolean =>
    support.hasVersions && isWritable(module) && lintFile(project, module, sources).status === 'checked';
  return shareHelpers(project, file, first, fixed, mayChange);
}

/** On an inline key: its builder in the key module, for every file that has its shape. */
export async function keyModuleAction(
  session: Session,
  { file, sources }: Analysis,
  { context }: Checked,
  finding: Finding,
): Promise<CodeAction[]> {
  if (finding.rule !== preferKeyBuilder.id || !context || !session.support.canEditFiles) return [];
  const key = [...inlineKeysByShape(context).values()].flat().find(({ node }) => node.getStart() === finding.start);
  const uses = (context.workspace?.keyspace.entriesWith(key && readableShape(key.shape).replace(/\0+/g, '\0')) ?? [])
    .filter((entry) => entry.uses.some((use) => [use, ...use.literals].some((place) => place.file === file)))
    .flatMap((entry) => entry.uses);
  const others = new Set(
    uses.flatMap(({ literals }) => literals.map((literal) => literal.file)).filter((each) => each !== file),
  );
  if (!key || others.size >= MAX_FILES) return [];
  const contexts = [...others].flatMap((each) => {
    const result = lintFile(session.project, each, sources);
    return (result.status === 'checked' && result.context) || [];
  });
  const moved = await useKeyModule(session.project, [context, ...contexts], key);
  if (!moved || ![...moved.texts.keys()].every(isWritable)) return [];
  const files = [...moved.texts.keys()].filter((each) => each !== moved.module).length;
  const title = messages().keys.useKeyModule({ name: moved.name, module: path.basename(moved.module), files });
  return [actionOf(session, title, moved.texts)];
}

function actionOf(session: Session, title: string, texts: FileTexts): CodeAction {
  return { title, kind: CodeActionKind.QuickFix, edit: editOf(session, texts) };
}

export function editOf(session: Session, texts: FileTexts): WorkspaceEdit {
  const edits = [...texts].flatMap(([file, text]) =>
    changesBetween(session.project.text(file) ?? '', text).map((edit) => ({ ...edit, file })),
  );
  return toFilesEdit(session, edits);
}

/** An editor that cannot save one file of an edit would leave the others broken. */
function isWritable(file: string): boolean {
  try {
    fs.accessSync(fs.existsSync(file) ? file : path.dirname(file), fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
