import { type Diagnostic, type ExtensionContext, Uri } from 'vscode';
import { LanguageClient, type LanguageClientOptions, TransportKind } from 'vscode-languageclient/node';
import type { InitializationOptions } from '../server/src/lsp/messages';

export const OPEN_RULE_PAGE = 'redisLint.openRulePage';

const LANGUAGES = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'];
/** The settings files are there so that their unsaved edits count too. */
const OTHER_FILES = ['**/*{redis,valkey}*.conf', '**/{redis-lint,package,tsconfig*,jsconfig}.json'];

export function createClient(context: ExtensionContext): LanguageClient {
  const server = { module: context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.stdio };
  const options: LanguageClientOptions = {
    documentSelector: [
      ...LANGUAGES.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ scheme, language }))),
      ...OTHER_FILES.map((pattern) => ({ scheme: 'file', pattern })),
    ],
    initializationOptions: { showsStatus: true, hasSnippetTransforms: true } satisfies InitializationOptions,
    middleware: { handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(withRenderedPage)) },
  };
  return new LanguageClient('redisLint', 'Redis Lint', server, options);
}

/** The server links to a page's file, which VS Code would open as Markdown source. */
function withRenderedPage(diagnostic: Diagnostic): Diagnostic {
  if (typeof diagnostic.code !== 'object') return diagnostic;
  const { value } = diagnostic.code;
  diagnostic.code = {
    value,
    target: Uri.from({ scheme: 'command', path: OPEN_RULE_PAGE, query: JSON.stringify([value]) }),
  };
  return diagnostic;
}
