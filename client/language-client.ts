import { type Diagnostic, type ExtensionContext, Uri } from 'vscode';
import { LanguageClient, type LanguageClientOptions, RenameRequest, TransportKind } from 'vscode-languageclient/node';
import type { InitializationOptions } from '../server/src/lsp/messages';

export const OPEN_RULE_PAGE = 'redisLint.openRulePage';

const LANGUAGES = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'];
const SOURCES = LANGUAGES.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ scheme, language })));
/** The settings files are there so that their unsaved edits count too. */
const OTHER_FILES = ['**/*{redis,valkey}*.conf', '**/{redis-lint,package,tsconfig*,jsconfig}.json'];

export function createClient(context: ExtensionContext): LanguageClient {
  const server = { module: context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.stdio };
  const options: LanguageClientOptions = {
    documentSelector: [...SOURCES, ...OTHER_FILES.map((pattern) => ({ scheme: 'file', pattern }))],
    initializationOptions: { showsStatus: true, hasSnippetTransforms: true } satisfies InitializationOptions,
    middleware: {
      handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(withRenderedPage)),
      // The library turns "no key here" into an error, which VS Code would show beside the language's own answer.
      prepareRename: (document, position, token, next) =>
        Promise.resolve(next(document, position, token)).catch(() => undefined),
    },
  };
  const client = new LanguageClient('redisLint', 'Redis Lint', server, options);
  renameOnlyInSources(client);
  return client;
}

/** A settings file has no other provider, so F2 there would open a box that can rename nothing. */
function renameOnlyInSources(client: LanguageClient): void {
  const feature = client.getFeature(RenameRequest.method);
  const initialize = feature.initialize.bind(feature);
  feature.initialize = (capabilities) => initialize(capabilities, SOURCES);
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
