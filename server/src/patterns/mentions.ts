import type { ts } from 'ts-morph';
import type { SourceContext, Workspace } from '../model/context';
import { identifiersNamed } from '../syntax/references';

const COMMENT = /(?<=^|\s)(?:\/\/.*|\/\*[^]*?\*\/)/g;

/** Each `name` in the code of this file, and of the others that have to do with Redis. */
export function namesInWorkspace(context: SourceContext, workspace: Workspace, name: string): ts.MemberName[] {
  const others = workspace.filesMentioning(name).filter((file) => file !== context.file.fileName);
  const trees = [context.file, ...others.flatMap((file) => context.usage.resolver.project.tree(file) ?? [])];
  return trees.flatMap((tree) => identifiersNamed(tree, name));
}

/** Whether this file, or another that has to do with Redis, holds one of some texts outside its comments. */
export function isMentioned({ file, usage }: SourceContext, workspace: Workspace, ...words: string[]): boolean {
  const others = (word: string): string[] =>
    workspace.filesMentioning(word).map((name) => usage.resolver.project.text(name) ?? '');
  return words.some((word) =>
    [file.text, ...others(word)].some((text) => text.includes(word) && text.replace(COMMENT, '').includes(word)),
  );
}
