import { type ConfFile, confOf, setWord } from '../../conf/conf-file';
import { bytesOf, type Directive, modernName, type Word } from '../../conf/reader';
import { unsafeFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { ConfContext } from '../../model/context';
import type { Report, Rule } from '../rule';

const MB = 2 ** 20;
const MIN_BACKLOG = 10 * MB;
const NEW_BACKLOG = '64mb';
const DEFAULT_HARD_LIMIT = 256 * MB;
const DEFAULT_SOFT_LIMIT = 64 * MB;

export const confReplicationBuffers: Rule<ConfContext> = {
  id: 'conf-replication-buffers',
  summary: 'A replication backlog or a replica output buffer so small that it forces full syncs.',
  severity: 'info',
  fix: 'raise it',
  *check(context) {
    const conf = confOf(context);
    yield* checkBacklog(conf, context.isValkey);
    yield* checkOutputBuffer(conf);
  },
};

function* checkBacklog(conf: ConfFile, isValkey: boolean): Iterable<Report> {
  const word = conf.value('repl-backlog-size');
  // Valkey's default is large enough.
  const sign = conf.hasDefault('repl-backlog-size') && !isValkey ? signOfReplication(conf) : undefined;
  const at = (bytesOf(word) ?? Infinity) < MIN_BACKLOG ? word : sign?.nameWord;
  if (!at) return;
  const edits = word ? [setWord(word, NEW_BACKLOG)] : conf.addLines([`repl-backlog-size ${NEW_BACKLOG}`], sign);
  yield {
    at,
    message: messages().conf.smallBacklog({ isDefault: !word }),
    fixes: () => [unsafeFix(messages().conf.setBacklog({ size: NEW_BACKLOG }), edits)],
  };
}

/** A replica's own backlog matters too: it is used after a failover. */
function signOfReplication(conf: ConfFile): Directive | undefined {
  const switchedOff = /^(?:no|0|)$/i;
  return ['replicaof', 'cluster-enabled', 'masterauth', 'primaryauth', 'min-replicas-to-write', 'replica-announce-ip']
    .map((name) => conf.last(name))
    .find((directive) => !switchedOff.test(directive?.args[0]?.text ?? ''));
}

function* checkOutputBuffer(conf: ConfFile): Iterable<Report> {
  const [hard, soft] = replicaLimits(conf);
  const backlog = bytesOf(conf.value('repl-backlog-size')) ?? 0;
  const low = [
    // The server raises a hard limit to the size of the backlog.
    { word: backlog < DEFAULT_HARD_LIMIT ? hard : undefined, least: DEFAULT_HARD_LIMIT },
    { word: soft, least: DEFAULT_SOFT_LIMIT },
  ].flatMap(({ word, least }) => {
    // Zero turns a limit off.
    const bytes = bytesOf(word);
    return word && bytes && bytes < least ? [{ word, size: `${Math.ceil(least / MB)}mb` }] : [];
  });
  if (!low[0]) return;
  const edits = low.map(({ word, size }) => setWord(word, size));
  yield {
    at: low[0].word,
    message: messages().conf.smallReplicaBuffer({ size: low[0].size }),
    fixes: () => [unsafeFix(messages().conf.raiseReplicaBuffer, edits)],
  };
}

/** Each class keeps its last limits, and one line may set several classes, with four words for each. */
function replicaLimits(conf: ConfFile): Word[] {
  const isReplicaClass = (word: Word, index: number): boolean => index % 4 === 0 && modernName(word.text) === 'replica';
  const args = conf.all('client-output-buffer-limit').flatMap(({ args }) => (args.length % 4 === 0 ? args : []));
  const index = args.findLastIndex(isReplicaClass);
  return index === -1 ? [] : args.slice(index + 1, index + 3);
}
