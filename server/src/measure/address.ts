export interface Address {
  host: string;
  port: number;
  username: string;
  password: string;
  database: number;
  tls?: { ca?: string; servername?: string };
}

const DEFAULT_PORT = 6379;

/** Stricter than a client, which takes a missing host for this machine, and a query for any of its options. */
export function parseAddress(text: string): Address | undefined {
  try {
    const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
    if (!/^rediss?:$/.test(protocol) || !hostname || port === '0' || search || hash) return undefined;
    if (!/^(?:\/\d{0,9})?$/.test(pathname)) return undefined;
    return {
      host: hostname.replace(/^\[|\]$/g, ''),
      port: port ? Number(port) : DEFAULT_PORT,
      username: decodeURIComponent(username),
      password: decodeURIComponent(password),
      database: Number(pathname.slice(1)),
      tls: protocol === 'rediss:' ? {} : undefined,
    };
  } catch {
    // The error holds the text.
    return undefined;
  }
}
