import {
  type ClientCapabilities,
  type CompletionItem,
  CompletionItemKind,
  InsertTextFormat,
  type Position,
} from 'vscode-languageserver';
import { CLIENT_PACKAGES, clientName } from '../../clients/libraries';
import { commonest, Keyspace } from '../../keyspace/keyspace';
import type { Checked } from '../../linter/finding';
import { messages } from '../../messages';
import { applicationSegment } from '../../patterns/keys/segments';
import { declaredDependency, nearestManifest, textField } from '../../workspace/manifest';
import { isSourcePath } from '../../workspace/paths';
import type { Project } from '../../workspace/project';
import { packageVersion, type Version } from '../../workspace/versions';
import type { Analysis } from '../session';
import { asCommonJs, asPlainText, withApplication, withoutTransforms } from './body';
import { snippetsFor } from './shipped';

/** A snippet is a statement, so nothing stands before it on its line. */
const TYPED_PREFIX = /^\s*(redis-[\w-]*)$/;

export interface SnippetSupport {
  hasTabStops: boolean;
  hasTransforms: boolean;
  hasLabelDetails: boolean;
}

export function snippetSupport({ textDocument }: ClientCapabilities, hasTransforms = false): SnippetSupport {
  const { snippetSupport = false, labelDetailsSupport = false } = textDocument?.completion?.completionItem ?? {};
  return { hasTabStops: snippetSupport, hasTransforms, hasLabelDetails: labelDetailsSupport };
}

/** The start of a snippet's name that stands before the cursor. It is cheap, since every keystroke may ask. */
export function typedPrefix(document: Analysis['document'], end: Position): string | undefined {
  return TYPED_PREFIX.exec(document.getText({ start: { line: end.line, character: 0 }, end }))?.[1];
}

/** The snippets of the project's own client, under their plain names, with the application's key prefix. */
export function snippetCompletions(
  project: Project,
  { file, document, result }: Analysis,
  end: Position,
  support: SnippetSupport,
  keyspace: Keyspace | undefined,
): CompletionItem[] {
  const typed = typedPrefix(document, end);
  if (typed === undefined || result.status !== 'checked' || !isSourcePath(file)) return [];
  const range = { start: { line: end.line, character: end.character - typed.length }, end };
  const isJavaScript = /\.[cm]?jsx?$/i.test(file);
  const needsRequire = isJavaScript && isCommonJs(project, file, result.text);
  const prefix =
    (result.settings.isAppChosen ? undefined : usualPrefix(keyspace)) ?? applicationSegment(result.settings);
  const purposes = Object.entries(messages().snippets.purposes);

  return clientsOf(project, file, result).flatMap((client, rank) => {
    const snippets = snippetsFor(client.package, client.version, isJavaScript);
    return purposes.flatMap(([pattern, purpose], index): CompletionItem[] => {
      const shipped = snippets.get(pattern);
      if (shipped === undefined) return [];
      const body = withApplication(needsRequire ? asCommonJs(shipped) : shipped, prefix);
      const description = messages().snippets.row({ purpose, client: clientName(client) });
      return [
        {
          label: `redis-${pattern}`,
          labelDetails: support.hasLabelDetails ? { description } : undefined,
          kind: CompletionItemKind.Snippet,
          detail: description,
          documentation: asPlainText(body).replaceAll('\t', '  '),
          sortText: `0${rank}${String(index).padStart(2, '0')}`,
          insertTextFormat: support.hasTabStops ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
          textEdit: { range, newText: textFor(body, support) },
        },
      ];
    });
  });
}

/** The first segment of most of the workspace's keys, where a kind of thing and an id follow it. */
function usualPrefix(keyspace: Keyspace | undefined): string | undefined {
  const entries = keyspace?.entries ?? [];
  const starts = entries.flatMap(({ id }) => /^[\w-]+(?=:[^:\0]+:)/.exec(id) ?? []);
  const usual = commonest(starts);
  return starts.filter((start) => start === usual).length * 2 > entries.length ? usual : undefined;
}

function textFor(body: string, { hasTabStops, hasTransforms }: SnippetSupport): string {
  if (!hasTabStops) return asPlainText(body);
  return hasTransforms ? body : withoutTransforms(body);
}

/** The file's own clients, else those of the nearest package.json that has one. A project with none gets ioredis. */
function clientsOf(
  project: Project,
  file: string,
  { calls }: Checked,
): { package: string; version: Version | undefined }[] {
  const used = [...new Map(calls.map(({ client }) => [client.package, client])).values()];
  if (used.length > 0) return used;
  const depthOf = (name: string): number => declaredDependency(project, file, name)?.folder.length ?? 0;
  const nearest = Math.max(...CLIENT_PACKAGES.map(depthOf));
  const names = nearest > 0 ? CLIENT_PACKAGES.filter((name) => depthOf(name) === nearest) : ['ioredis'];
  return names.map((name) => ({ package: name, version: packageVersion(project, file, name) }));
}

/** As Node decides, unless the file's own code shows otherwise. */
function isCommonJs(project: Project, file: string, text: string): boolean {
  if (!file.endsWith('.js')) return file.endsWith('.cjs');
  if (/^(?:import|export)\s/m.test(text)) return false;
  const manifest = nearestManifest(project, file);
  return (manifest && textField(project.json(manifest), 'type')) !== 'module';
}
