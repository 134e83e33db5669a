import path from 'node:path';
import { type CodeAction, CodeActionKind } from 'vscode-languageserver';
import { useKeyModule } from '../fixes/across-files/key-module';
import { type FileTexts, shareHelpers } from '../fixes/across-files/share-helpers';
import { lintFile } from '../linter';
import type { Checked, Finding } from '../linter/finding';
import { messages } from '../messages';
import { inlineKeysByShape } from '../patterns/keys/inline-keys';
import { preferKeyBuilder } from '../rules/keys/prefer-key-builder';
import { changesBetween } from './changes';
import { toFilesEdit } from './files-edit';
import type { Analysis, Session } from './session';

/** Each file costs an analysis, and the menu is waiting. */
const MAX_FILES = 30;

/** The variant of a fix that imports its helper, when the package has that helper already. */
export async function sharingAction(
  session: Session,
  { file }: Analysis,
  result: Checked,
  title: string,
  fixed: string,
): Promise<CodeAction[]> {
  const others = (word: string): string[] =>
    (session.support.canEditFiles && result.context?.workspace?.filesMentioning(word)) || [];
  const texts = await shareHelpers(session.project, file, result.text, fixed, others);
  return texts.get(file) === fixed ? [] : [actionOf(session, messages().editor.withSharedHelper({ title }), texts)];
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
  const uses = context.workspace?.keyspace.entry(key?.shape.replace(/\0+/g, '\0'))?.uses ?? [];
  const others = new Set(
    uses.flatMap(({ literals }) => literals.map((literal) => literal.file)).filter((each) => each !== file),
  );
  if (!key || others.size >= MAX_FILES) return [];
  const contexts = [...others].flatMap((each) => {
    const result = lintFile(session.project, each, sources);
    return (result.status === 'checked' && result.context) || [];
  });
  const listed = session.surveyor.surveys.of(file).listedFiles();
  const moved = await useKeyModule(session.project, [context, ...contexts], key.shape, listed);
  if (!moved) return [];
  const files = [...moved.texts.keys()].filter((each) => each !== moved.module).length;
  const title = messages().keys.useKeyModule({ name: moved.name, module: path.basename(moved.module), files });
  return [actionOf(session, title, moved.texts)];
}

function actionOf(session: Session, title: string, texts: FileTexts): CodeAction {
  const edits = [...texts].flatMap(([file, text]) =>
    changesBetween(session.project.text(file) ?? '', text).map((edit) => ({ ...edit, file })),
  );
  return { title, kind: CodeActionKind.QuickFix, edit: toFilesEdit(session, edits) };
}
