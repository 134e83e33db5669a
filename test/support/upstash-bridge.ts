import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { createClient, RESP_TYPES } from 'redis';

export interface UpstashBridge {
  readonly url: string;
  readonly token: string;
  stop(): Promise<void>;
}

type Send = (command: string[]) => Promise<unknown>;
type Encoding = 'base64' | 'utf8';

/**
 * Serves Upstash's REST protocol from a local Redis: `POST /`, `/pipeline` and `/multi-exec`.
 * All requests share one connection, so a blocking command holds up the rest.
 */
export async function startUpstashBridge(redisPort: number): Promise<UpstashBridge> {
  const redis = createClient({ socket: { host: '127.0.0.1', port: redisPort }, disableOfflineQueue: true });
  await connectOrThrow(redis);
  const send: Send = (command) => redis.sendCommand(command, { typeMapping: { [RESP_TYPES.BLOB_STRING]: Buffer } });

  const token = randomUUID();
  const server = createServer(async (request, response) => {
    const reply = (status: number, body: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (request.headers.authorization !== `Bearer ${token}`) {
      reply(401, { error: 'WRONGPASS invalid or missing auth token' });
      return;
    }
    try {
      reply(200, await answer(request, send));
    } catch (error) {
      reply(400, { error: (error as Error).message });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    async stop() {
      if (!server.listening) return;
      redis.destroy();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** The first connection must succeed. Later errors reach the caller through the commands they fail. */
function connectOrThrow(redis: ReturnType<typeof createClient>): Promise<unknown> {
  return new Promise((resolve, reject) => redis.on('error', reject).connect().then(resolve, reject)).catch((error) => {
    redis.destroy();
    throw error;
  });
}

async function answer(request: IncomingMessage, send: Send): Promise<unknown> {
  const body = await json(request);
  const encoding = request.headers['upstash-encoding'] === 'base64' ? 'base64' : 'utf8';
  const toOutcome = (reply: unknown) =>
    reply instanceof Error ? { error: reply.message } : { result: encodeResult(reply, encoding) };

  switch (request.url) {
    case '/':
      return toOutcome(await send(parseCommand(body)));
    case '/pipeline':
      return (await runPipeline(parseBatch(body), send)).map(toOutcome);
    case '/multi-exec':
      return (await runTransaction(parseBatch(body), send)).map(toOutcome);
    default:
      throw new Error(`ERR the bridge does not serve ${request.url}`);
  }
}

/** A failed command gives its error in place of a reply, and the rest still run. */
function runPipeline(commands: string[][], send: Send): Promise<unknown[]> {
  return Promise.all(commands.map((command) => send(command).catch((error: Error) => error)));
}

async function runTransaction(commands: string[][], send: Send): Promise<unknown[]> {
  // Everything is queued in one tick, so no other request gets between MULTI and EXEC.
  const replies = await Promise.all([['MULTI'], ...commands, ['EXEC']].map(send));
  return replies.at(-1) as unknown[];
}

function parseBatch(body: unknown): string[][] {
  if (!Array.isArray(body) || body.length === 0) throw new Error('ERR failed to parse pipeline request');
  return body.map(parseCommand);
}

function parseCommand(body: unknown): string[] {
  if (!Array.isArray(body) || body.length === 0) throw new Error('ERR failed to parse command');
  return body.map((argument) => {
    if (typeof argument === 'object') throw new Error(`ERR unsupported argument: ${JSON.stringify(argument)}`);
    return String(argument);
  });
}

/** The status reply OK is the one string that is never encoded. */
function encodeResult(reply: unknown, encoding: Encoding): unknown {
  return reply === 'OK' ? reply : encodeStrings(reply, encoding);
}

function encodeStrings(reply: unknown, encoding: Encoding): unknown {
  if (Array.isArray(reply)) return reply.map((item) => encodeStrings(item, encoding));
  if (typeof reply === 'string' || Buffer.isBuffer(reply)) return Buffer.from(reply).toString(encoding);
  return reply;
}
