import { ts } from 'ts-morph';
import { serverHas, type Settings } from '../../settings/settings';
import { freeName } from '../../fixes/edits/declarations';
import { insertAt, type TextEdit } from '../../fixes/edits/edit';
import { insertAfterItem } from '../../fixes/edits/lists';
import { optionArguments } from '../../fixes/edits/options';
import { styleOf } from '../../fixes/edits/style';
import { type Fix, safeFix, unsafeFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { Client } from '../../model/clients';
import { canSpell, spellingsOf } from '../../model/read-call';
import { isBehindEnvironment } from '../../patterns/environment';
import { contains } from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import type { Report, Rule } from '../rule';

export const noFlush: Rule = {
  id: 'no-flush',
  summary: 'FLUSHALL and FLUSHDB, which delete every key. With ASYNC it is a warning.',
  severity: 'error',
  fix: 'add ASYNC',
  seesThrough: true,
  isAboutServing: true,
  *check(context) {
    const { operations, settings } = context;
    for (const call of operations) {
      const { command } = call;
      if (command !== 'FLUSHALL' && command !== 'FLUSHDB') continue;
      const evidence = isBehindEnvironment(context, call.node) ? messages().evidence.environment : undefined;
      if (call.cache) yield { calls: [call], message: messages().commands.cacheFlush, evidence };
      else if (isAsync(call))
        yield { calls: [call], message: messages().commands.flush({ command }), atMost: 'warning', evidence };
      else {
        const fixes: Report['fixes'] = () => [addAsync(settings, call)];
        yield { calls: [call], message: messages().commands.blockingFlush({ command }), fixes, evidence };
      }
    }
  },
};

function isAsync(call: Operation): boolean {
  const [mode] = call.args;
  return call.options.has('ASYNC') || (mode !== undefined && /\.ASYNC$/.test(mode.node.getText()));
}

function addAsync(settings: Settings, call: Operation): Fix | undefined {
  const { node, client } = call;
  const title = messages().commands.addAsync;
  if (!serverHas(settings, '4.0') || call.args.length > 0 || !canSpell(call, spellingsOf(call)[0], ['ASYNC']))
    return undefined;
  const file = node.getSourceFile();
  const [mode = ''] = optionArguments(call, [['ASYNC']]);
  if (call.form === 'raw') {
    const words = node.arguments.find(ts.isArrayLiteralExpression);
    const name = words ? words.elements[0] : node.arguments.find(ts.isStringLiteralLike);
    const edits = name && (words || node.arguments.length === 1) ? insertAfterItem(name, [mode]) : undefined;
    return safeFix('flush-async', title, edits);
  }
  if (call.hasExtraArguments && !client.dialect.takesCallbacks) return undefined;
  const pass = (code: string): TextEdit => insertAt(node.arguments.pos, call.hasExtraArguments ? `${code}, ` : code);
  const modes = client.dialect.flushModes;
  if (!styleOf(file).hasTypes || !modes) return safeFix('flush-async', title, [pass(mode)]);

  const imported =
    modes.isCertain && freeName(file, modes.name) === modes.name ? lastImportOf(client, file) : undefined;
  return unsafeFix(title, imported && [...insertAfterItem(imported, [modes.name]), pass(`${modes.name}.ASYNC`)]);
}

/** The last name in the file's import of the client's factory. */
function lastImportOf({ creation }: Client, file: ts.SourceFile): ts.ImportSpecifier | undefined {
  const factory = creation?.node.expression;
  const imported = factory && contains(file, factory) ? variableOf(factory, ts.isImportSpecifier) : undefined;
  return imported?.parent.elements.at(-1);
}
