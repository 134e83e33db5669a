import { ts } from 'ts-morph';
import type { SourceContext } from '../../model/context';
import { isText } from '../../patterns/keys/inline-keys';
import { importsIn } from '../../syntax/imports';
import { contains, findAll, returnedExpressions } from '../../syntax/nodes';
import { parseSource, syntaxErrors } from '../../syntax/parse';
import { referencesTo } from '../../syntax/references';
import { localsOf, lookUp } from '../../syntax/scopes';
import type { Project } from '../../workspace/project';
import { applyFix } from '../edits/apply-fix';
import { essence, freeName } from '../edits/declarations';
import { applyEdits, replace, type TextEdit } from '../edits/edit';
import { restyle } from '../edits/restyle';
import { styleOf } from '../edits/style';
import { passesGate } from '../gate';
import { isInitialisedAt } from '../key-builder/initialised';
import { addExport, addToImport, importCode, newImport, offers } from './module-edits';
import { clientSource, type FileTexts, groupOf, sourceOf } from './modules';
import { isOpenModule } from './open-module';

type Helper = ts.FunctionDeclaration & { name: ts.Identifier };

/** The module that a file imports its client from, and that makes the client. */
interface Home {
  module: string;
  specifier: string;
}

function homeOf(project: Project, context: SourceContext | undefined): Home | undefined {
  const source = context && clientSource(project, context);
  const tree = source && project.tree(source.module);
  const group = tree && groupOf(project, tree);
  if (!source || !group || group !== groupOf(project, context.file)) return undefined;
  const packages = new Set(context.operations.map(({ client }) => client.package));
  const makesClient = importsIn(tree).some(({ specifier }) => packages.has(specifier));
  return makesClient ? { module: source.module, specifier: source.specifier } : undefined;
}

/**
 * Moves the helpers that a fix has added to a file into the client's module, or imports them if that has them.
 * A helper stays in the file unless that is shown to be harmless. No file is created.
 */
export async function shareHelpers(
  project: Project,
  file: string,
  { text: before, context }: { text: string; context?: SourceContext },
  after: string,
  mayChange: (module: string) => boolean,
): Promise<FileTexts> {
  const texts: FileTexts = new Map([[file, after]]);
  const home = homeOf(project, context);
  const [was, is] = home ? [parseSource(file, before), parseSource(file, after)] : [];
  const original = home && project.tree(home.module);
  if (!original || !was || !is || syntaxErrors(is).length > 0) return texts;
  // A key builder belongs to its file.
  const added = functionsIn(is).filter(
    (fn) => !localsOf(was).has(fn.name.text) && !returnedExpressions(fn).some(isText),
  );
  let isOpen: boolean | undefined;
  // A helper stands above those that it calls.
  for (const { name: copy } of added.reverse()) {
    const tree = parseSource(file, texts.get(file) ?? after);
    const module = parseSource(home.module, texts.get(home.module) ?? original.text);
    const helper = tree && functionsIn(tree).find(({ name }) => name.text === copy.text);
    if (!tree || !module || !helper) continue;
    const earlier = functionsIn(was).find((each) => bodyOf(each) === bodyOf(helper))?.name.text;
    if (earlier) texts.set(file, replacedBy(helper, earlier));
    if (earlier || !needsNothingOf(helper, module)) continue;
    const twin = functionsIn(module).find((each) => bodyOf(each) === bodyOf(helper));
    const name = twin?.name.text ?? copy.text.replace(/\d+$/, '');
    const uses = referencesTo(helper);
    const isOffered = twin !== undefined && offers(module, twin, name);
    const isImported = isOffered && uses.every((use) => isImportOf(project, lookUp(name, use)[0], home));
    const imported = isImported ? [] : importEdits(project, helper, name, home);
    const exported = isOffered ? [] : exportEdits(module, name, twin ? '' : codeOf(helper, module));
    if (!imported || !exported || (!isOffered && !mayChange(home.module))) continue;
    if (!isImported && !(isOpen ??= isOpenModule(project, original))) continue;

    texts.set(file, await applyFix(project, file, replacedBy(helper, name), imported));
    if (!isOffered) texts.set(home.module, await applyFix(project, home.module, module.text, exported));
  }
  const isSound = [...texts].every(([each, text]) => passesGate(each, each === file ? before : original.text, text));
  return isSound ? texts : new Map([[file, after]]);
}

function functionsIn(tree: ts.SourceFile): Helper[] {
  return tree.statements.filter((each): each is Helper => ts.isFunctionDeclaration(each) && each.name !== undefined);
}

/** Whether a function uses only its own names and globals, which the other module does not hide. */
function needsNothingOf(fn: Helper, module: ts.SourceFile): boolean {
  return findAll(fn, ts.isIdentifier).every((use) => {
    if ((use.parent as ts.NamedDeclaration).name === use) return true;
    const declarations = [...lookUp(use.text, use), ...lookUp(use.text, use, 'type')];
    return declarations.length > 0 ? declarations.every((each) => contains(fn, each)) : !localsOf(module).has(use.text);
  });
}

function isImportOf(project: Project, declaration: ts.Node | undefined, { module }: Home): boolean {
  const isRenamed = (declaration as ts.ImportSpecifier | undefined)?.propertyName !== undefined;
  return declaration !== undefined && !isRenamed && sourceOf(project, declaration)?.module === module;
}

/** The import joins the client's own, so no module loads earlier than it did. A `require` must precede every call. */
function importEdits(project: Project, helper: Helper, name: string, home: Home): TextEdit[] | undefined {
  const tree = helper.getSourceFile();
  const uses = referencesTo(helper);
  const isFree = name === helper.name.text || freeName(tree, name) === name;
  const isReady = (each: ts.Node): boolean => uses.every((use) => each.end < use.pos && isInitialisedAt(each, use));
  const statement = [...localsOf(tree).values()]
    .flat()
    .filter(isReady)
    .map((each) => sourceOf(project, each))
    .find((source) => source?.specifier === home.specifier)?.statement;
  if (!statement || !isFree) return undefined;
  return addToImport(statement, name) ?? [newImport(tree, importCode(tree, name, home.specifier), 0, statement)];
}

function exportEdits(module: ts.SourceFile, name: string, code: string): TextEdit[] | undefined {
  const isFree = code === '' || freeName(module, name) === name;
  return isFree ? addExport(module, name, code.replace(/(?<=^(?:async )?function\*? )\w+/m, name)) : undefined;
}

function bodyOf(fn: Helper): string {
  return essence(fn.getSourceFile().text.slice(fn.name.end, fn.end));
}

/** With the comment that stands right above it. */
function startOf(fn: Helper): number {
  const above = fn.getSourceFile().text.slice(fn.pos, fn.getStart());
  return fn.getStart() - (above.split(/\n\s*\n/).at(-1) ?? '').trimStart().length;
}

/** A function's code in another module's style. */
function codeOf(fn: Helper, module: ts.SourceFile): string {
  const { indent } = styleOf(fn.getSourceFile());
  const lines = fn.getSourceFile().text.slice(startOf(fn), fn.end).split(/\r?\n/);
  const plain = lines.map((line) => line.replace(/^\s+/, (blank) => blank.replaceAll(indent, '  ')));
  return restyle(plain.join('\n'), { ...styleOf(module), hasTypes: true });
}

/** The file's text without a helper, whose callers call `name`. The imports above it stay where they were. */
function replacedBy(helper: Helper, name: string): string {
  const { text } = helper.getSourceFile();
  const removal = { start: text.slice(0, startOf(helper)).trimEnd().length, end: helper.end, text: '' };
  return applyEdits(text, [removal, ...referencesTo(helper).map((use) => replace(use, name))]);
}
