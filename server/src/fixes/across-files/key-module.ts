import { ts } from 'ts-morph';
import path from 'node:path';
import { contextOf, type SourceContext } from '../../model/context';
import { constantsOf } from '../../patterns/keys/inline-keys';
import { parseSource } from '../../syntax/parse';
import { lookUp } from '../../syntax/scopes';
import { isExported } from '../../syntax/variables';
import { Project } from '../../workspace/project';
import { applyFix } from '../edits/apply-fix';
import { freeName } from '../edits/declarations';
import { builderName } from '../key-builder/builder-names';
import { parameterType } from '../key-builder/builder-types';
import { type Builder, buildersByShape } from '../key-builder/existing-builders';
import { areReplaceable, builderCode, callEdits, convertsAlike, holesAt } from '../key-builder/key-builder';
import { copiesByShape } from '../key-builder/key-copies';
import { parameterNames } from '../key-builder/parameter-names';
import { withExport, withImport } from './module-edits';
import { moduleKindOf, sharedModulePath, specifierFor } from './modules';
import { areSound, canTake, type FileTexts } from './share-helpers';

const KEY_MODULE = /\/(?:(?:redis|cache)[-_.]?keys?|key[-_.]?builders?|(?:redis|cache)\/keys)\.[cm]?[jt]s$/i;
/** So short a name is the key module's only when it has a builder in it. */
const MAYBE_KEY_MODULE = /\/keys\.[cm]?[jt]s$/;

/**
 * Puts a shape's builder in the package's key module, and calls it in each file that spells the shape out.
 * Nothing when one of those cannot be changed. The first context is of the file that asked.
 */
export async function useKeyModule(
  project: Project,
  contexts: SourceContext[],
  shape: string,
  listed: string[],
): Promise<{ name: string; module: string; texts: FileTexts } | undefined> {
  const [first] = contexts;
  const kind = first && moduleKindOf(project, first.file);
  const places = contexts
    .filter(({ file }) => moduleKindOf(project, file)?.group === kind?.group)
    .map((context) => ({ context, uses: copiesByShape(context).get(shape) ?? [] }))
    .filter(({ uses }) => uses.length > 0);
  const pieces = places[0]?.uses[0]?.pieces;
  // A constant of one file is out of the module's reach, and its text alone would cut the key loose from it.
  const isMovable = ({ context, uses }: (typeof places)[number]): boolean =>
    areReplaceable(uses) &&
    convertsAlike(context, uses, false) &&
    uses.every((use) => constantsOf(use.pieces).length === 0);
  if (!first || !kind || !pieces || !places.every(isMovable)) return undefined;

  const isKeyModule = (file: string): boolean => {
    const isNamed = KEY_MODULE.test(file) || (MAYBE_KEY_MODULE.test(file) && /`\w+:/.test(project.text(file) ?? ''));
    return isNamed && canTake(project, file, project.text(file) ?? '', 'a_free_name', kind);
  };
  const files = places.map(({ context }) => context.file.fileName);
  const module = listed.find(isKeyModule) ?? sharedModulePath(project, files, 'redis-keys', kind);
  const tree = project.tree(module);
  const existing = tree && exportedBuilder(first, tree, shape);
  const name = existing?.calleeCode ?? builderName(first, pieces, shape);
  const text = tree?.text ?? '';
  if (!name || files.includes(module) || (!existing && !canTake(project, module, text, name, kind))) return undefined;
  const isFree = (file: ts.SourceFile): boolean =>
    freeName(file, name) === name ||
    lookUp(name, file).some((each) =>
      ts.findAncestor(each, ts.isStatement)?.getText().includes(path.parse(module).name),
    );
  if (!places.every(({ context }) => isFree(context.file))) return undefined;

  const types = parameterNames(pieces).map((_, index) => {
    const passed = places.flatMap(({ context, uses }) => parameterType(context, holesAt(uses, index)));
    // In the module, the name of a type would mean nothing.
    return [
      ...new Set(passed.map((type) => (/^(?:number|bigint|boolean|null|undefined)$/.test(type) ? type : 'string'))),
    ];
  });
  const accepted = existing?.accepts.map((each) => each ?? []) ?? types;
  if (accepted.some((each) => each !== 'any' && !each.includes('string')) && existing) return undefined;
  const model = tree && text.trim() !== '' ? tree : first.file;
  const texts: FileTexts = new Map(
    existing ? [] : [[module, withExport(text, name, builderCode(model, name, pieces, types, false), model, kind)]],
  );
  const edits = places.map(({ context, uses }) => ({
    file: context.file,
    calls: callEdits(context, uses, name, accepted),
  }));
  for (const { file, calls } of edits) {
    const called = parseSource(file.fileName, await applyFix(project, file.fileName, file.text, calls));
    if (!called) return undefined;
    texts.set(file.fileName, await withImport(called, name, specifierFor(project, called, module), kind));
  }
  return areSound(texts) ? { name, module, texts } : undefined;
}

function exportedBuilder(context: SourceContext, module: ts.SourceFile, shape: string): Builder | undefined {
  const builders = buildersByShape(contextOf({ ...context, file: module }, [])).get(shape) ?? [];
  return builders.find(({ calleeCode, declaration, order }) => {
    const isOffered = (declaration && isExported(declaration)) || module.text.includes(`exports.${calleeCode} =`);
    return isOffered && order.every((each, index) => each === index);
  });
}
