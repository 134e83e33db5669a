/** The first statement of each helper that takes a `pattern`. Some clients drop one that is missing, and scan every key. */
export const REFUSE_OTHER_PATTERNS = `if (typeof pattern !== 'string') throw new TypeError('The pattern must be a string.');`;
