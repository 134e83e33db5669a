import { ts } from 'ts-morph';
import path from 'node:path';
import { contextOf, type SourceContext } from '../../model/context';
import { constantsOf, type InlineKey, type Piece, readableShape, shapeOf } from '../../patterns/keys/inline-keys';
import { localsOf, lookUp } from '../../syntax/scopes';
import { listingOf } from '../../workspace/discovery';
import { nearestManifest } from '../../workspace/manifest';
import { joinPath } from '../../workspace/paths';
import type { Project } from '../../workspace/project';
import { applyFix } from '../edits/apply-fix';
import { freeName } from '../edits/declarations';
import type { TextEdit } from '../edits/edit';
import { styleOf } from '../edits/style';
import { passesGate } from '../gate';
import { builderName } from '../key-builder/builder-names';
import { parameterType } from '../key-builder/builder-types';
import { type Builder, buildersByShape } from '../key-builder/existing-builders';
import { isInitialisedAt, rootDeclarationOf } from '../key-builder/initialised';
import {
  areReplaceable,
  builderCode,
  callEdits,
  convertsAlike,
  holesAt,
  keepsConstants,
} from '../key-builder/key-builder';
import { copiesByShape } from '../key-builder/key-copies';
import {
  addExport,
  addToImport,
  importCode,
  newImport,
  offers,
  withExportKeyword,
  withoutUnusedImport,
} from './module-edits';
import {
  clientSource,
  extensionOf,
  type FileTexts,
  groupOf,
  mayLoad,
  modelSpecifier,
  type Source,
  sourceOf,
  specifierFor,
} from './modules';
import { isImported, isOpenModule } from './open-module';

const KEY_MODULE = /\/(?:(?:redis|cache)[-_.]?keys?|key[-_.]?builders?|(?:redis|cache)\/keys)\.[cm]?[jt]s$/i;
/** So short a name is the key module's only when it has a builder in it. */
const MAYBE_KEY_MODULE = /\/keys\.[cm]?[jt]s$/;

/** One file's copies of the key. */
interface Place {
  context: SourceContext;
  uses: InlineKey[];
}

/** A constant of the key, which every copy imports under its own name from one module. */
interface Constant extends Source {
  name: string;
}

/**
 * Puts a key's builder in the package's key module, and calls it in each file that spells the key in the same way.
 * Nothing when one of those cannot be changed. The first context is of the file that asked.
 */
export async function useKeyModule(
  project: Project,
  contexts: SourceContext[],
  key: InlineKey,
): Promise<{ name: string; module: string; texts: FileTexts } | undefined> {
  const [first] = contexts;
  const group = first && groupOf(project, first.file);
  if (!group) return undefined;
  const isAlike = (use: InlineKey): boolean =>
    readableShape(use.shape) === readableShape(key.shape) &&
    passingConstants(use).shape === passingConstants(key).shape;
  const written = contexts
    .filter(({ file }) => groupOf(project, file) === group)
    .map((context) => ({ context, uses: [...copiesByShape(context).values()].flat().filter(isAlike) }))
    .filter(({ uses }) => uses.length > 0);
  const files = written.map(({ context }) => context.file.fileName);
  const [adds] = [false, true].filter((each) =>
    written.every(({ context, uses }) => convertsAlike(context, uses, each)),
  );
  const module = keyModuleOf(project, first, files);
  if (adds === undefined || !module || !written.every(({ uses }) => areReplaceable(uses))) return undefined;

  const tree = project.tree(module);
  const constants = sharedConstants(project, written, key, [module, ...files]);
  const places = constants ? written : written.map((each) => ({ ...each, uses: each.uses.map(passingConstants) }));
  const own = constants ? key : passingConstants(key);
  const existing = tree && exportedBuilder(first, tree, own);
  const name = existing?.calleeCode ?? builderName(first, key.pieces, key.shape);
  if (!name) return undefined;
  const types = own.holes.map((_, index) =>
    parameterType(
      first,
      places.flatMap(({ uses }) => holesAt(uses, index)),
      false,
    ),
  );
  const accepted = existing?.accepts.map((each) => each ?? []) ?? types;

  const changes: [file: string, text: string, edits: TextEdit[] | undefined][] = places.map((place) => {
    const { file } = place.context;
    const calls = callEdits(place.context, place.uses, name, accepted);
    const imported = importEdits(project, place, name, module, constants ?? []);
    return [file.fileName, file.text, calls && imported && [...imported, ...calls]];
  });
  if (!existing) {
    const model = tree ?? first.file;
    const code = builderCode(model, name, own.pieces, types, adds);
    const imports = (constants ?? [])
      .filter((each) => !tree || importedAs(project, lookUp(each.name, tree)[0])?.module !== each.module)
      .map((each) => importCode(model, each.name, specifierFor(project, module, each.module, each.specifier)));
    changes.push([module, tree?.text ?? '', moduleEdits(tree, model, name, code, [...new Set(imports)])]);
  }
  const texts: FileTexts = new Map();
  for (const [file, before, edits] of changes) {
    const after = edits && (await applyFix(project, file, before, edits));
    if (after === undefined) return undefined;
    const tidied = (constants ?? []).reduce((text, each) => withoutUnusedImport(file, text, each.name), after);
    if (!passesGate(file, before, tidied)) return undefined;
    texts.set(file, tidied);
  }
  return { name, module, texts };
}

/** The package's key module, or a new one beside the client's module. */
function keyModuleOf(project: Project, context: SourceContext, users: string[]): string | undefined {
  const file = context.file.fileName;
  const manifest = nearestManifest(project, file) ?? file;
  const existing = listingOf(project, path.dirname(manifest)).files.find((each) => {
    const isNamed = KEY_MODULE.test(each) || (MAYBE_KEY_MODULE.test(each) && /`\w+:/.test(project.text(each) ?? ''));
    const tree = isNamed && !users.includes(each) ? project.tree(each) : undefined;
    const fits = tree && groupOf(project, tree) === groupOf(project, context.file);
    return fits && !mayLoad(project, each, users) && isOpenModule(project, tree);
  });
  if (existing) return existing;
  const made = context.operations.map(({ client }) => client.creation?.node.getSourceFile().fileName);
  const isOwn = (each: string | undefined): each is string =>
    each !== undefined && nearestManifest(project, each) === manifest;
  const neighbour =
    [clientSource(project, context)?.module].find(isOwn) ??
    [...new Set([...made, file])].filter(isOwn).find((each) => isImported(project, each));
  const module = neighbour && joinPath(path.dirname(neighbour), `redis-keys${extensionOf(file)}`);
  return module && project.kind(module) === 'missing' ? module : undefined;
}

/** A constant that the module cannot import is an argument, since its text alone would cut the key loose from it. */
function passingConstants(key: InlineKey): InlineKey {
  const pieces = key.pieces.map((piece): Piece =>
    'text' in piece && piece.constant ? { hole: piece.constant } : piece,
  );
  const holes = pieces.flatMap((piece) => ('hole' in piece ? piece.hole : []));
  return { ...key, pieces, holes, shape: shapeOf(pieces) };
}

function importedAs(project: Project, declaration: ts.Node | undefined): Constant | undefined {
  const isListed = declaration && (ts.isImportSpecifier(declaration) || ts.isBindingElement(declaration));
  const source = isListed && /^[\w$]+$/.test(declaration.getText()) ? sourceOf(project, declaration) : undefined;
  const isWhole = source && !/\)\s*[.[]/.test(source.statement.getText());
  return isListed && isWhole ? { ...source, name: declaration.getText() } : undefined;
}

/** The key's constants, if all copies import the same ones, from modules that load none of the files being changed. */
function sharedConstants(project: Project, places: Place[], key: InlineKey, files: string[]): Constant[] | undefined {
  const sourcesOf = ({ pieces }: InlineKey): (Constant | undefined)[] =>
    constantsOf(pieces).map((constant) => importedAs(project, rootDeclarationOf(constant)));
  const spelling = (use: InlineKey): string =>
    [...constantsOf(use.pieces).map((each) => each.getText()), ...sourcesOf(use).map((each) => each?.module)].join();
  const constants = sourcesOf(key);
  const isShared = places.every(({ uses }) => uses.every((use) => spelling(use) === spelling(key)));
  const isApart = (each: Constant | undefined): each is Constant =>
    each !== undefined && !files.includes(each.module) && !mayLoad(project, each.module, files);
  return isShared && constants.every(isApart) ? constants : undefined;
}

function exportedBuilder(context: SourceContext, module: ts.SourceFile, key: InlineKey): Builder | undefined {
  const builders = buildersByShape(contextOf({ ...context, file: module }, [])).get(key.shape) ?? [];
  return builders.find(
    ({ calleeCode, declaration, order, pieces }) =>
      declaration !== undefined &&
      offers(module, declaration, calleeCode) &&
      keepsConstants(pieces, key) &&
      order.every((each, index) => each === index),
  );
}

function importEdits(
  project: Project,
  { context, uses }: Place,
  name: string,
  module: string,
  constants: Constant[],
): TextEdit[] | undefined {
  const { file } = context;
  const sources = [...localsOf(file).values()].flat().flatMap((each) => sourceOf(project, each) ?? []);
  const isReady = ({ statement }: Source): boolean => uses.every(({ node }) => isInitialisedAt(statement, node));
  const known = sources.find((each) => each.module === module && isReady(each));
  const isThere = importedAs(project, lookUp(name, file)[0])?.module === module;
  if (isThere) return uses.every(({ node }) => lookUp(name, node)[0] === lookUp(name, file)[0]) ? [] : undefined;
  if (freeName(file, name) !== name) return undefined;
  const client = clientSource(project, context);
  const isOwn = client && nearestManifest(project, client.module) === nearestManifest(project, module);
  const model = isOwn && client.specifier.includes('/') ? client.specifier : modelSpecifier(project, file);
  const code = importCode(file, name, specifierFor(project, file.fileName, module, model));
  // The module loads the constants' modules, which must load no earlier than they did.
  const above = sources.findLast((each) => constants.some((constant) => constant.module === each.module))?.statement;
  const firstUse = Math.min(...uses.map(({ node }) => node.pos));
  return (known && addToImport(known.statement, name)) ?? [newImport(file, code, firstUse, above)];
}

function moduleEdits(
  tree: ts.SourceFile | undefined,
  model: ts.SourceFile,
  name: string,
  code: string,
  imports: string[],
): TextEdit[] | undefined {
  const { newline, semicolon } = styleOf(model);
  const header = imports.length > 0 ? [imports.join(newline)] : [];
  if (tree) {
    const exported = freeName(tree, name) === name ? addExport(tree, name, code) : undefined;
    return exported && [...header.map((each) => newImport(tree, each, Infinity)), ...exported];
  }
  const rest = ts.isExternalModule(model)
    ? [withExportKeyword(code)]
    : [code, `module.exports = { ${name} }${semicolon}`];
  return [{ start: 0, end: 0, text: [...header, ...rest].join(newline + newline) + newline }];
}
