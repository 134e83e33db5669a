import { ts } from 'ts-morph';
import path from 'node:path';
import { importsIn } from '../../syntax/imports';
import { contains, findAll, hasModifier } from '../../syntax/nodes';
import { parseSource, syntaxErrors } from '../../syntax/parse';
import { referencesTo } from '../../syntax/references';
import { lookUp } from '../../syntax/scopes';
import { resolveModule } from '../../workspace/modules';
import { Project } from '../../workspace/project';
import { essence, freeName } from '../edits/declarations';
import { applyEdits, replace } from '../edits/edit';
import { withExport, withImport } from './module-edits';
import { type ModuleKind, moduleKindOf, sharedModulePath, specifierFor } from './modules';

const HELPER_MODULE = 'redis-helpers';

/** The new text of each file that an edit changes or creates. It is made whole, or not at all. */
export type FileTexts = Map<string, string>;

/**
 * Keeps the helpers that a fix has inserted from existing twice. One that the package's helper module has is imported.
 * One that a file among `others` has too moves to that module, and both import it.
 */
export async function shareHelpers(
  project: Project,
  file: string,
  before: string,
  after: string,
  others: (word: string) => string[],
): Promise<FileTexts> {
  const texts: FileTexts = new Map([[file, after]]);
  const treeOf = (name: string): ts.SourceFile | undefined => {
    const text = texts.get(name) ?? project.text(name);
    return text === undefined ? undefined : parseSource(name, text);
  };
  const added = Array.from(after.matchAll(/^(?:async )?function\*? (\w+)/gm), ([, name = '']) => name).filter(
    (name) => !new RegExp(`function\\*? ${name}\\b`).test(before),
  );
  for (const name of added) {
    const tree = treeOf(file);
    const helper = tree && movableFunction(tree, name);
    const kind = tree && syntaxErrors(tree).length === 0 ? moduleKindOf(project, tree) : undefined;
    // A builder of keys is named for what it is to its own file.
    if (!tree || !helper || !kind || /Key\d*$/.test(name) || path.basename(file).startsWith(HELPER_MODULE)) continue;
    const wanted = name.replace(/\d+$/, '');
    const hasTwin = (other: ts.SourceFile | undefined): other is ts.SourceFile =>
      other !== undefined &&
      bodyOf(functionIn(other, wanted)) === bodyOf(helper) &&
      moduleKindOf(project, other)?.group === kind.group;

    let module = project.filesAbove(file, HELPER_MODULE + kind.extension).find((each) => hasTwin(treeOf(each)));
    const holders = module ? [] : [`function ${wanted}`, `function* ${wanted}`].flatMap((word) => others(word));
    const twins = holders
      .filter((each) => each !== file)
      .map(treeOf)
      .filter(hasTwin)
      .filter((each) => movableFunction(each, wanted));
    const [first] = twins;
    const own = renamed(tree, helper, wanted);
    if (!own) continue;
    if (!module) {
      if (!first) continue;
      module = sharedModulePath(project, [file, ...twins.map(({ fileName }) => fileName)], HELPER_MODULE, kind);
      const text = texts.get(module) ?? project.text(module) ?? '';
      if (!canTake(project, module, text, wanted, kind)) continue;
      texts.set(module, withExport(text, wanted, codeOf(functionIn(first, wanted) ?? helper), first, kind));
    }
    for (const each of [own, ...twins])
      texts.set(each.fileName, await withImport(each, wanted, specifierFor(project, each, module), kind));
  }
  return areSound(texts) ? texts : new Map([[file, after]]);
}

export function areSound(texts: FileTexts): boolean {
  return [...texts].every(([file, text]) => {
    const tree = parseSource(file, text);
    return tree !== undefined && syntaxErrors(tree).length === 0;
  });
}

/** Whether a module is new, or imports none of the application's code, so that importing it closes no cycle. */
export function canTake(project: Project, module: string, text: string, name: string, kind: ModuleKind): boolean {
  const tree = parseSource(module, text);
  if (text === '') return project.kind(module) === 'missing';
  if (!tree || freeName(tree, name) !== name || moduleKindOf(project, tree)?.group !== kind.group) return false;
  // What is exported in another way than as an object literal may be frozen, or no object.
  if (/\bmodule\.exports\s*=(?!\s*\{)|\bexport\s*=/.test(text)) return false;
  return importsIn(tree).every(({ specifier }) => resolveModule(project, module, specifier) === undefined);
}

function functionIn(tree: ts.SourceFile, name: string): ts.FunctionDeclaration | undefined {
  return tree.statements.filter(ts.isFunctionDeclaration).find((each) => each.name?.text === name);
}

/** A function that only its own file uses, and that uses nothing of that file. */
function movableFunction(tree: ts.SourceFile, name: string): ts.FunctionDeclaration | undefined {
  const fn = functionIn(tree, name);
  if (!fn || hasModifier(fn, ts.SyntaxKind.ExportKeyword)) return undefined;
  const isOuter = (use: ts.Identifier): boolean =>
    (use.parent as ts.NamedDeclaration).name !== use &&
    [...lookUp(use.text, use), ...lookUp(use.text, use, 'type')].some((declaration) => !contains(fn, declaration));
  return findAll(fn, ts.isIdentifier).some(isOuter) ? undefined : fn;
}

function bodyOf(fn: ts.FunctionDeclaration | undefined): string | undefined {
  return fn?.name && essence(fn.getSourceFile().text.slice(fn.name.end, fn.end));
}

/** With the comment that stands right above it. */
function codeOf(fn: ts.Node): string {
  const above = fn.getSourceFile().text.slice(fn.pos, fn.getStart());
  const [comment = ''] = above.split(/\r?\n[ \t]*\r?\n/).slice(-1);
  return comment.trimStart() + fn.getText();
}

/** A file that imports the helper already has got its copy under another name. */
function renamed(tree: ts.SourceFile, helper: ts.FunctionDeclaration, name: string): ts.SourceFile | undefined {
  if (helper.name?.text === name) return tree;
  const [holder] = lookUp(name, tree);
  const source = holder && ts.findAncestor(holder, ts.isStatement)?.getText();
  const uses = referencesTo(helper);
  if (!source?.includes(HELPER_MODULE) || uses.some((use) => lookUp(name, use)[0] !== holder)) return undefined;
  const edits = [...uses, helper.name ?? helper].map((use) => replace(use, name));
  return parseSource(tree.fileName, applyEdits(tree.text, edits));
}
