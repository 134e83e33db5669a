import type { Catalogue } from '../messages';
import type { Address } from './address';

export const LENGTH_COMMANDS = {
  string: 'STRLEN',
  hash: 'HLEN',
  list: 'LLEN',
  set: 'SCARD',
  zset: 'ZCARD',
  stream: 'XLEN',
} as const;

/** All that can be sent. None of it writes, or reads a value. Words that may not be ASCII are buffers. */
export type Request =
  | ['SCAN', string, 'COUNT', string]
  | ['PTTL' | 'TYPE' | (typeof LENGTH_COMMANDS)[keyof typeof LENGTH_COMMANDS], Buffer]
  | ['MEMORY', 'USAGE', Buffer]
  | ['MEMORY', 'USAGE', Buffer, 'SAMPLES', '1000']
  | ['INFO']
  | ['CONFIG', 'GET', string]
  | ['CLUSTER', 'SLOTS']
  | ['CLIENT', 'NO-TOUCH', 'ON']
  | ['AUTH', ...Buffer[]]
  | ['SELECT', string];

/** An error reply, without its text, which can echo a key. */
export interface Refusal {
  refusal: 'password' | 'moved' | 'type' | 'key' | 'permission' | 'other';
}

export type Reply = Buffer | number | null | Refusal | Reply[];
export type FailureKind = keyof Catalogue['measured']['failures'];

export interface Connection {
  /** One round trip, of one request or more. It throws a `Failure` when the connection does not last. */
  send(requests: Request[]): Promise<Reply[]>;
  close(): void;
}

export type Connect = (address: Address) => Promise<Connection>;

/** Why a measurement stops. It holds nothing that the server or the user said: `code` is the system's, such as ECONNREFUSED. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    readonly code?: string,
  ) {
    super(kind);
  }
}

export function refusalOf(reply: Reply | undefined): Refusal['refusal'] | undefined {
  return typeof reply === 'object' && reply !== null && 'refusal' in reply ? reply.refusal : undefined;
}

export function textOf(reply: Reply | undefined): string {
  return Buffer.isBuffer(reply) ? reply.toString() : '';
}

export function listOf(reply: Reply | undefined): Reply[] {
  return Array.isArray(reply) ? reply : [];
}
