import type { DISGUISES } from './disguises';

const ADVICE = 'Its advice is given once, where the command is written, and would be noise at each caller.';
const TOO_FAR = 'It has a wrapper already, and callers further out see a command only when they fix more of its key.';
const NO_HOLE = 'A wrapper is entered for a key, a value or a TTL, and this one is passed none that can be told.';

/** For each disguise, what cannot be reported in it, and why: a whole `rule`, or one `rule: hit`. */
export const UNFOLLOWED: Record<keyof typeof DISGUISES, Record<string, string>> = {
  'behind a wrapper in another file': {
    'max-batch-size': 'A wrapper may cut its list into chunks.',
    'max-retries': 'A wrapper may wait or give up between the turns of its caller.',
    'no-broken-scan': 'It reads the loop round the cursor, which a wrapper may convert.',
    'no-command-in-loop': 'A wrapper has no batched form to advise.',
    'no-ignored-argument': "It judges the spelling of a client's own method.",
    'no-invalid-script': NO_HOLE,
    'no-json-mismatch: two parses of what is serialised once': TOO_FAR,
    'no-script-interpolation': NO_HOLE,
    'no-timestamp-member: a script': NO_HOLE,
    'no-unbounded-collection': ADVICE,
    'no-unbounded-read': ADVICE,
    'no-undefined-in-key: a part beside one that the wrapper tests': TOO_FAR,
    'prefer-delete-on-write': ADVICE,
    'prefer-key-builder': 'A key that is passed to a wrapper may be only a part of the one that is sent.',
    'require-dedicated-connection': 'It pairs the calls of one file by their receiver.',
    'require-noscript-fallback': NO_HOLE,
    'require-null-caching': ADVICE,
    'require-pending-reclaim': NO_HOLE,
    'require-stampede-guard': 'A wrapper may share one load between its callers.',
    'require-ttl-jitter': 'A wrapper may add the jitter.',
  },
  'with its values in constants': {},
  'with its comparisons respelt': {},
};
