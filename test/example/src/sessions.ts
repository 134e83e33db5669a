import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';

const SESSION_TTL_SECONDS = 30 * 60;

const sessionKey = (token: string) => `shop:session:${token}`;

export class SessionStore {
  constructor(private readonly client: Redis) {}

  async signIn(userId: string): Promise<string> {
    const token = randomUUID();
    await this.client.set(sessionKey(token), userId, 'EX', SESSION_TTL_SECONDS);
    return token;
  }

  findUserId(token: string): Promise<string | null> {
    return this.client.getex(sessionKey(token), 'EX', SESSION_TTL_SECONDS);
  }

  async signOut(token: string): Promise<void> {
    await this.client.del(sessionKey(token));
  }
}
