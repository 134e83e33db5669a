import type { DISGUISES } from './disguises';

const TOO_FAR = 'It has a wrapper already, and callers further out see a command only when they fix more of its key.';
const OWN_JSON = 'The library turns values to JSON and back itself, so the sample means something else.';
const OWN_LISTS = "The library's store decides how a list of keys is sent.";
const ONE_SIDE = 'It pairs commands by their key, and the other command may be meant for one side only.';
const BOUND = 'A bound that is chosen at run time is not shown to take the whole collection.';

/** For each disguise, what cannot be reported in it, and why: a whole `rule`, or one `rule: hit`. */
export const UNFOLLOWED: Record<keyof typeof DISGUISES, Record<string, string>> = {
  'behind a wrapper in another file': {
    'no-empty-key-list: a wrapper that adds a prefix': TOO_FAR,
    'no-json-mismatch: two parses of what is serialised once': TOO_FAR,
    'no-undefined-in-key: a part beside one that the wrapper tests': TOO_FAR,
  },
  'with its values in constants': {},
  'with its numbers and keys behind a choice': {
    'max-value-size: a counted loop': 'The turns may fill one key or two.',
    'no-racy-update: a drain': BOUND,
    'no-racy-update: a drain of a list that requests add to': BOUND,
    'no-ttl-overwrite': ONE_SIDE,
    'no-unbounded-collection': ONE_SIDE,
    'no-unbounded-read': BOUND,
    'no-undefined-in-key: a part beside one that the wrapper tests': 'A wrapper that tests may send one side only.',
    'require-stampede-guard: one variable for the hit and the load': ONE_SIDE,
  },
  'on a pipeline': {
    'no-command-in-loop': 'It advises a pipeline, and one in each turn is how a loop sends its chunks.',
  },
  'through promisified methods': {
    'no-truthy-hgetall': 'node-redis 3 answers null for a missing hash, so the test is right.',
  },
  'on a client that a library hands out': {
    'no-unknown-client-api': 'It needs the place that makes the client, since a library may add methods.',
  },
  'through a cache library': {
    'max-batch-size': OWN_LISTS,
    'no-command-in-loop': 'A cache library has no pipeline to advise.',
    'no-cross-slot': OWN_LISTS,
    'no-date-from-json': OWN_JSON,
    'no-invalid-ttl': 'The library takes milliseconds, and zero for no TTL, so the sample means something else.',
    'no-json-mismatch: two parses of what is serialised once': OWN_JSON,
    'no-key-collision': 'Each cache may put a prefix of its own on its keys.',
    'no-string-arithmetic': OWN_JSON,
    'no-unserialized-value': OWN_JSON,
    'require-ttl-jitter: two fixed TTLs': 'A choice that is then multiplied is not worked out.',
  },
  'with its comparisons respelt': {},
};
