// The only code that opens a connection. It is a bundle of its own, so it takes nothing but types from the rest.
import { isIP } from 'node:net';
import { Redis, ReplyError } from 'ioredis';
import type { Address } from './address';
import type { Connection, FailureKind, Refusal, Reply, Request } from './connection';

const REFUSALS: [RegExp, Refusal['refusal']][] = [
  [/^(?:NOAUTH|WRONGPASS)/, 'password'],
  [/^(?:MOVED|ASK|TRYAGAIN) /, 'moved'],
  [/^WRONGTYPE/, 'type'],
  [/^NOPERM.* permissions to access/, 'key'],
  [/^NOPERM/, 'permission'],
];

export async function open(
  { host, port, tls }: Address,
  patienceMs: number,
  failure: (kind: FailureKind, code?: string) => Error,
): Promise<Connection> {
  const client = new Redis({
    host,
    port,
    tls: tls && { ca: tls.ca, servername: isIP(host) ? tls.servername : host, rejectUnauthorized: true },
    lazyConnect: true,
    // A cursor belongs to its node, and NO-TOUCH to its connection, so a new connection could not carry on.
    retryStrategy: () => null,
    enableOfflineQueue: false,
    enableReadyCheck: false,
    disableClientInfo: true,
    connectTimeout: 0,
    disconnectTimeout: 0,
  });
  let cause: NodeJS.ErrnoException | undefined;
  client.on('error', (error: NodeJS.ErrnoException) => (cause ??= error));

  const inTime = async <T>(work: Promise<T>, kindOfFailure: () => FailureKind): Promise<T> => {
    let timer: NodeJS.Timeout | undefined;
    let isLate = false;
    const deadline = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(() => reject((isLate = true)), patienceMs);
    });
    try {
      return await Promise.race([work, deadline]);
    } catch {
      client.disconnect();
      throw isLate ? failure('silent') : failure(kindOfFailure(), /^[A-Z_]+$/.exec(cause?.code ?? '')?.[0]);
    } finally {
      clearTimeout(timer);
    }
  };

  await inTime(client.connect(), () =>
    tls && /CERT|TLS|SSL|SIGN/.test(cause?.code ?? '') ? 'untrusted' : 'unreachable',
  );
  return {
    async send(requests) {
      const replies = await inTime(sendBatch(client, requests), () => 'lost');
      if ((replies[0] as Partial<Refusal> | null | undefined)?.refusal === 'password') throw failure('password');
      return replies;
    },
    close: () => client.disconnect(),
  };
}

/** Queues the batch as one item many times over. `pipeline()` makes a promise for each command, which costs more than all else in a scan. */
function sendBatch(client: Redis, requests: Request[]): Promise<Reply[]> {
  return new Promise((resolve, reject) => {
    const { status, stream, commandQueue } = client;
    if (status !== 'ready') return reject(new Error('closed'));
    const replies: Reply[] = [];
    const take = (reply: Reply): void => {
      if (replies.push(reply) === requests.length) resolve(replies);
    };
    const takeError = (error: Error): void => (error instanceof ReplyError ? take(asRefusal(error)) : reject(error));
    const item = { command: { name: 'batch', args: [], resolve: take, reject: takeError }, stream, select: 0 };
    for (let count = 0; count < requests.length; count++) commandQueue.push(item);
    stream.write(encoded(requests), 'latin1');
  });
}

/** With one character for each byte, since a key's name need not be text. */
function encoded(requests: Request[]): string {
  let text = '';
  for (const request of requests) {
    text += `*${request.length}\r\n`;
    for (const word of request) {
      const bytes = typeof word === 'string' ? word : word.toString('latin1');
      text += `$${bytes.length}\r\n${bytes}\r\n`;
    }
  }
  return text;
}

function asRefusal({ message }: Error): Refusal {
  return { refusal: REFUSALS.find(([pattern]) => pattern.test(message))?.[1] ?? 'other' };
}
