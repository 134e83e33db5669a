import { en } from './en';

export type { ScatteredKeys } from './en/keys';
export type { ObjectEvidence } from './en/values';

/** Every message, fix title and hover text, by family and id. Another language must have all that English has. */
export type Catalogue = typeof en;

/** The catalogue of the process's language. Ask for it where the text is needed, and not as a module loads. */
export function messages(): Catalogue {
  return en;
}
