import type { Unread } from '../workspace/disk';
import { en } from './en';
import { zh } from './zh';

export type { ScatteredKeys } from './en/keys';
export type { ObjectEvidence } from './en/values';

/** Every message, fix title and hover text, by family and id. Another language must have all that English has. */
export type Catalogue = typeof en;

let current = en;

/** Takes a language tag such as `zh-CN`. A language with no catalogue gets English. */
export function setLocale(locale: string | undefined): void {
  current = isChinese(locale ?? '') ? zh : en;
}

/** In simplified characters. */
export function isChinese(locale: string): boolean {
  return /^zh(?:[-_](?:cn|sg|hans)\b.*)?$/i.test(locale);
}

/** The catalogue of the process's language. Ask for it where the text is needed, and not as a module loads. */
export function messages(): Catalogue {
  return current;
}

/** Why a file was not looked at, worded to follow "skipped:". */
export function reasonFor({ problem, detail }: Unread): string {
  return current.files.unread[problem](detail);
}
