import { quoted } from '../wording';

/** What shows that a stored value is an object, or holds one. */
export type ObjectEvidence = 'object' | 'values' | 'field' | 'elements' | 'loaded' | 'parsed' | 'read';

export const values = {
  // max-value-size
  manyElements: ({ count, limit }: { count: number; limit: number }): string =>
    `This puts ${count} elements in one key, over the limit of ${limit}, and reading or deleting it will block the server. Split it into buckets.`,
  largeValue: ({ bytes, limit }: { bytes: number; limit: number }): string =>
    `This value is at least ${bytes} bytes, over the limit of ${limit}, and one big value holds up every other client while it is sent. Compress it or split it.`,
  longList: ({ count, limit }: { count: number; limit: number }): string =>
    `This value holds ${count} elements, over the limit of ${limit}, and one big value holds up every other client while it is sent. Split it into buckets.`,
  wholeFile: `A whole file can be of any size, and one big value holds up every other client while it is sent. Keep the file elsewhere and store its path, or check its size first.`,
  unlimitedQuery: `A query with no limit grows with its table, and one big value holds up every other client while it is sent. Cache one page at a time, or each row under its own key.`,

  // no-pretty-json
  prettyJson: 'Indentation takes up memory, and is sent again with every read. Store compact JSON.',
  dropIndentation: 'Drop the indentation',

  // no-unbounded-collection
  growingList: ({ name }: { name: string }): string =>
    `Nothing in this file trims, pops or expires the list ${quoted(name)}, so it can grow until memory runs out. Cap it with LTRIM.`,
  growingStream: ({ name }: { name: string }): string =>
    `Nothing in this file trims or expires the stream ${quoted(name)}, and reading removes no entry, so it can grow until memory runs out. Cap it with MAXLEN.`,
  trimList: ({ limit }: { limit: number }): string =>
    `Keep the newest ${limit} with LTRIM (drops the rest, read or not)`,
  capStream: ({ limit }: { limit: number }): string => `Keep about ${limit} with MAXLEN (drops the rest, read or not)`,

  // no-unserialized-value
  unserialised: ({ name, evidence, throws }: { name: string; evidence: ObjectEvidence; throws: boolean }): string => {
    const code = quoted(name);
    const subject = {
      object: `${code} is an object`,
      values: `The values of ${code} are objects`,
      field: `The field ${code} holds an object`,
      elements: `The elements of ${code} are objects`,
      loaded: `${code} is loaded as an object`,
      parsed: `${code} is parsed into an object`,
      read: `${code} is read as an object`,
    }[evidence];
    const outcome = throws
      ? 'this client refuses it with an error'
      : 'Redis gets the text "[object Object]" and the data is lost';
    return `${subject}, so ${outcome}. Store it with JSON.stringify.`;
  },
  useStringify: 'Use JSON.stringify',
  wrapInStringify: 'Wrap in JSON.stringify',
};
