import { ts } from 'ts-morph';
import { calleeName, findOwn, perNode } from '../../syntax/nodes';
import { syntaxErrors } from '../../syntax/parse';
import { identifiersNamed } from '../../syntax/references';
import { lookUp } from '../../syntax/scopes';
import { insertAt, type TextEdit } from './edit';
import { restyle } from './restyle';
import { lineEndOf } from './statements';
import { styleOf } from './style';

/** What fixed code calls, and the edits that declare it. */
export interface Helper {
  name: string;
  edits: TextEdit[];
  existing?: ts.Node;
}

/** `wanted`, or with a number after it, so that it neither clashes with nor hides anything in the file. */
export function freeName(file: ts.SourceFile, wanted: string): string {
  const isTaken = (name: string): boolean =>
    identifiersNamed(file, name).some((use) => !ts.isPropertyAccessExpression(use.parent) || use.parent.name !== use);
  let name = wanted;
  for (let suffix = 2; isTaken(name); suffix++) name = `${wanted}${suffix}`;
  return name;
}

/**
 * A helper function for the code at `place`: the one that an earlier fix inserted, or else a new one.
 * `source` gives its code for a name, in the form that `restyle` takes.
 */
export function useHelper(place: ts.Node, wanted: string, source: (name: string) => string): Helper {
  const file = place.getSourceFile();
  const known = helpersOf(file);
  let helper = known.get(source(wanted));
  if (!helper) known.set(source(wanted), (helper = findHelper(file, wanted, source)));
  const isHidden = helper.existing && lookUp(helper.name, place)[0] !== helper.existing;
  return isHidden ? newHelper(file, wanted, source) : helper;
}

const helpersOf = perNode<ts.SourceFile, Map<string, Helper>>(() => new Map());

function findHelper(file: ts.SourceFile, wanted: string, source: (name: string) => string): Helper {
  for (const existing of file.statements.filter(ts.isFunctionDeclaration)) {
    const name = existing.name?.text;
    if (
      name?.startsWith(wanted) &&
      essence(existing.getText()).endsWith(essence(restyle(source(name), styleOf(file))))
    ) {
      return { name, edits: [], existing };
    }
  }
  return newHelper(file, wanted, source);
}

function newHelper(file: ts.SourceFile, wanted: string, source: (name: string) => string): Helper {
  const name = freeName(file, wanted);
  const code = restyle(source(name), styleOf(file));
  // The end of a half-typed file may be inside an open block.
  return { name, edits: [syntaxErrors(file).length > 0 ? insertAfterImports(file, code) : insertAtEnd(file, code)] };
}

/** Code without what a formatter may change. */
export function essence(code: string): string {
  return code.replace(/\/\/.*|[\s;,'"()]/g, '');
}

export function insertAtEnd(file: ts.SourceFile, code: string): TextEdit {
  const { newline } = styleOf(file);
  const endsWithNewline = file.text.endsWith('\n');
  return insertAt(file.text.length, endsWithNewline ? newline + code + newline : newline + newline + code);
}

/** Puts a top-level declaration below the file's directives, imports and requires. `code` is in the file's style. */
export function insertAfterImports(file: ts.SourceFile, code: string): TextEdit {
  const { newline } = styleOf(file);
  const firstOther = file.statements.findIndex((statement) => !isHeader(statement));
  const lastHeader = firstOther === -1 ? file.statements.at(-1) : file.statements[firstOther - 1];
  if (lastHeader) {
    const end = lineEndOf(lastHeader);
    const hasCodeRightBelow = /^[ \t]*\r?\n[ \t]*\S/.test(file.text.slice(end, end + 200));
    return insertAt(end, newline + newline + code + (hasCodeRightBelow ? newline : ''));
  }
  // A shebang and pragmas such as `@ts-nocheck` must stay first, and a comment must stay with its statement.
  const start = file.statements[0]?.getStart() ?? file.text.length;
  const preamble =
    /^(?:[^]*\n[ \t]*\r?\n|(?:(?:#!|\/\/\/|\/\/ @ts-(?:no)?check).*\r?\n)*)/.exec(file.text.slice(0, start))?.[0]
      .length ?? 0;
  const around = ts.getLeadingCommentRanges(file.text, 0)?.find(({ pos, end }) => pos < preamble && preamble < end);
  return insertAt(around?.pos ?? preamble, code + newline + newline);
}

export function isHeader(statement: ts.Statement): boolean {
  if (ts.isImportDeclaration(statement) || ts.isImportEqualsDeclaration(statement)) return true;
  if (ts.isExpressionStatement(statement)) return ts.isStringLiteral(statement.expression);
  return (
    ts.isVariableStatement(statement) &&
    findOwn(statement, ts.isCallExpression).some((call) => calleeName(call) === 'require')
  );
}
