import type { Options } from 'prettier';
import * as estree from 'prettier/plugins/estree';
import * as typescript from 'prettier/plugins/typescript';
import { format } from 'prettier/standalone';

// A bundle of its own, so that only a run that makes a fix pays for loading it.

/** Code as Prettier lays it out. Nothing when Prettier cannot parse it. */
export function formatCode(code: string, options: Options): Promise<string | undefined> {
  return format(code, { ...options, parser: 'typescript', plugins: [typescript, estree] }).catch(() => undefined);
}
