const CONSEQUENCES = {
  condition: 'is a promise, which counts as true whatever Redis answers',
  value: 'is a promise, which is used here as if it were the reply',
};

export const replies = {
  // no-broken-scan
  wrongCursorTest: ({ type, zero }: { type: 'string' | 'number'; zero: string }): string =>
    `This client answers the cursor as a ${type}, so the test for the end of the scan never sees it. Compare the cursor with ${zero}.`,
  convertedCursor:
    'The cursor is turned into a number, so the test for the end of the scan never sees it. Compare the cursor with 0.',
  numericFirstCursor: ({ zero }: { zero: string }): string =>
    `This client takes the cursor as a string, and throws on a number. Start from ${zero} and keep it a string.`,
  compareCursor: ({ zero }: { zero: string }): string => `Compare the cursor with ${zero}`,
  startFrom: ({ zero }: { zero: string }): string => `Start from ${zero}`,
  stopsOnEmptyPage: ({ command }: { command: string }): string =>
    `${command} can answer an empty page before it has finished, so this loop stops early and misses entries. Go on until the scan itself ends.`,
  passEmptyPages: 'Go on past empty pages',
  pageTakenForEntry:
    'This iterator yields pages, which are arrays, but the code takes each for one entry. Loop over the page.',
  entryTakenForPage:
    'This iterator yields one entry at a time, but the code takes each for an array. Use it as one entry.',
  iterateOverEntries: 'Iterate over the entries of each page',
  wrapEntries: 'Put each entry in an array',

  // no-double-key-prefix
  doublePrefix: ({ scan, command }: { scan: string; command: string }): string =>
    `Keys from ${scan} come with their prefix, and this client adds it again, so ${command} misses them. Strip the prefix first.`,
  stripPrefix: 'Strip the key prefix',

  // no-double-parse
  doubleParse:
    'This client parses JSON replies itself, so a later JSON.parse throws on any stored object. Use the reply as it is.',
  dropParse: 'Drop JSON.parse',

  // no-single-node-scan
  singleNodeScan:
    'On a cluster this client sends SCAN to one node, so the keys on the others are missed. Scan every master.',
  scanEveryMaster: 'Scan every master',

  // no-truthy-hgetall
  truthyHash:
    'HGETALL answers an empty object for a missing key, so the test of its reply never sees a miss. Test the number of fields.',
  testFieldCount: 'Test the number of fields',

  // require-await
  unawaitedCommand: ({ command, misuse }: { command: string; misuse: keyof typeof CONSEQUENCES }): string =>
    `The result of ${command} ${CONSEQUENCES[misuse]}. Await it.`,
  unawaitedBatch: ({ misuse }: { misuse: keyof typeof CONSEQUENCES }): string =>
    `The result of running this batch ${CONSEQUENCES[misuse]}. Await it.`,
  replyGoesToCallback: ({ command }: { command: string }): string =>
    `This client gives the reply of ${command} to a callback, and what the call returns is not that reply. Pass a callback.`,
  awaitReply: 'Await the reply',
  awaitReplies: 'Await the replies',

  // require-exec-check
  uncheckedBatch: ({ isMulti }: { isMulti: boolean }): string =>
    `This ${isMulti ? 'MULTI' : 'pipeline'} resolves even when a command in it fails, so the failure goes unnoticed. Check the error in each [error, value] pair.`,

  // no-date-from-json
  dateFromJson: ({ method }: { method: string }): string =>
    `JSON has no dates, so this value is text when it comes from Redis, and ${method}() throws. Make a Date of it first.`,
  convertToDate: 'Make a Date of it',

  // no-floating-command
  floating: ({ command }: { command: string | undefined }): string =>
    `Nothing handles a failure of this ${command ?? 'batch'}, and an unhandled rejection ends a Node process. Await it, or add a catch.`,
  logFailure: 'Catch and log a failure',
  awaitCommand: 'Await it',

  // no-string-arithmetic
  textInSum: ({ command }: { command: string }): string =>
    `${command} answers with text, so + joins it to the number: "41" + 1 is "411". Convert it with Number first.`,
  convertToNumber: 'Convert it with Number',
};
