import path from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { spellingOnDisk } from '../workspace/disk';
import { isSourcePath, normalizePath } from '../workspace/paths';

const EXTENSIONS = new Map([
  ['typescript', '.ts'],
  ['typescriptreact', '.tsx'],
  ['javascript', '.js'],
  ['javascriptreact', '.jsx'],
]);

export function pathOfUri(uri: string, platform: typeof path.posix = path): string {
  return spellingOnDisk(normalizePath(URI.parse(uri).fsPath, platform));
}

export function uriOfPath(file: string): string {
  return URI.file(file).toString();
}

/** A buffer that was never saved, or a script with no extension, is given a path that shows its language. */
export function pathOfDocument({ uri, languageId }: TextDocument, folder: string): string {
  const isOnDisk = URI.parse(uri).scheme === 'file';
  const file = isOnDisk ? pathOfUri(uri) : normalizePath(path.join(folder, encodeURIComponent(uri)));
  return isSourcePath(file) ? file : file + (EXTENSIONS.get(languageId) ?? '');
}
