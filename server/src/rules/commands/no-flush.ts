import { ts } from 'ts-morph';
import { serverHas } from '../../config/settings';
import { freeName } from '../../fixes/edits/declarations';
import { insertAt, type TextEdit } from '../../fixes/edits/edit';
import { insertAfterItem } from '../../fixes/edits/lists';
import { optionArguments } from '../../fixes/edits/options';
import { styleOf } from '../../fixes/edits/style';
import { safeFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { RedisCall } from '../../model/call';
import type { Client } from '../../model/clients';
import { isAtLeast } from '../../workspace/versions';
import type { Rule } from '../rule';
const MODES = 'RedisFlushModes';

export const noFlush: Rule = {
  id: 'no-flush',
  summary: 'FLUSHALL and FLUSHDB, which delete every key. With ASYNC it is a warning.',
  severity: 'error',
  fix: 'add ASYNC',
  *check({ calls, settings }) {
    for (const call of calls) {
      const { command } = call;
      if (command !== 'FLUSHALL' && command !== 'FLUSHDB') continue;
      const report = { at: call.name, calls: [call] };
      yield isAsync(call)
        ? { ...report, message: messages().commands.flush({ command }), atMost: 'warning' }
        : {
            ...report,
            message: messages().commands.blockingFlush({ command }),
            fixes: () => [
              serverHas(settings, '4.0') ? safeFix(messages().commands.addAsync, addAsync(call)) : undefined,
            ],
          };
    }
  },
};

function isAsync(call: RedisCall): boolean {
  const [mode] = call.args;
  return call.options.has('ASYNC') || (mode !== undefined && /\.ASYNC$/.test(mode.node.getText()));
}

function addAsync(call: RedisCall): TextEdit[] | undefined {
  const { node, client } = call;
  if (call.args.length > 0 || !client.dialect.returnsPromises) return undefined;
  const file = node.getSourceFile();
  const [mode = ''] = optionArguments(call, [['ASYNC']]);
  if (call.form === 'raw') {
    const words = node.arguments.find(ts.isArrayLiteralExpression);
    const name = words ? words.elements[0] : node.arguments.find(ts.isStringLiteralLike);
    return name && (words || node.arguments.length === 1) ? insertAfterItem(name, [mode]) : undefined;
  }
  if (call.hasExtraArguments && client.dialect.family !== 'ioredis') return undefined;
  const pass = (code: string): TextEdit => insertAt(node.arguments.pos, call.hasExtraArguments ? `${code}, ` : code);
  if (!styleOf(file).hasTypes || !mayNeedEnum(client)) return [pass(mode)];

  const imported = client.version && freeName(file, MODES) === MODES ? lastImportOf(client, file) : undefined;
  return imported ? [...insertAfterItem(imported, [MODES]), pass(`${MODES}.ASYNC`)] : [pass(`${mode} as never`)];
}

/** The typings of node-redis 4 take the mode only as a member of an enum, which later versions lack. */
function mayNeedEnum({ dialect, version }: Client): boolean {
  return dialect.family === 'node-redis' && !isAtLeast(version, 5);
}

/** The last name in the file's import of the client's factory. */
function lastImportOf(client: Client, file: ts.SourceFile): ts.ImportSpecifier | undefined {
  for (const { importClause, moduleSpecifier } of file.statements.filter(ts.isImportDeclaration)) {
    const names = importClause?.namedBindings;
    if (!names || !ts.isNamedImports(names) || !moduleSpecifier.getText().startsWith(client.package, 1)) continue;
    if (names.elements.some((name) => name.name.text === 'createClient' && !ts.isTypeOnlyImportDeclaration(name)))
      return names.elements.at(-1);
  }
  return undefined;
}
