import { type Connect, Failure, refusalOf, type Request } from './connection';

const PATIENCE_MS = 10_000;

/** Connects, signs in and selects the database. */
export function connector(patienceMs = PATIENCE_MS): Connect {
  return async (address) => {
    // With this set, the client logs every command, with the password and the keys' names.
    delete process.env.DEBUG;
    const { open } = await import('./live-client');
    const connection = await open(address, patienceMs, (kind, code) => new Failure(kind, code));
    const isRefused = async (request: Request): Promise<boolean> =>
      refusalOf((await connection.send([request]))[0]) !== undefined;
    try {
      const { username, password, database } = address;
      const credentials = (username ? [username, password] : [password]).map((text) => Buffer.from(text));
      if ((username || password) && (await isRefused(['AUTH', ...credentials]))) throw new Failure('password');
      if (database !== 0 && (await isRefused(['SELECT', String(database)]))) throw new Failure('database');
      return connection;
    } catch (error) {
      connection.close();
      throw error;
    }
  };
}
