/** Where an option stands in a client's options: `['socket', 'host']`. */
export type OptionPath = string[];

/** How a client holds its connection, and the options that govern it. */
export interface Connection {
  /** `never` is a client that speaks HTTP. */
  opens: 'at once' | 'on connect' | 'never';
  /** Whether commands are certain to fail until `connect()` is called. */
  failsUnconnected?: boolean;
  /** The option that makes a client which opens at once wait instead. */
  lazyOption?: string;
  /** What a connection error does when nothing listens for it. */
  unheardError?: 'crashes' | 'is logged';
  /** An option with which a lost connection is no `error` event. */
  mutingOption?: string;
  /** Absent when the version has no command timeout that works, or has one by default. */
  timeout?: {
    path: OptionPath;
    code(milliseconds: number): string;
    /** Options and methods that bound the same wait. */
    alternatives: string[];
    /** What it also takes to end the wait while no node can be reached. */
    whileOffline?: string;
  };
  /** How often a command is sent again. `null` is without limit. */
  retries?: { path: OptionPath; byDefault: number };
  /** The function that decides on reconnecting, and which of its answers close the client for good. */
  reconnect?: { path: OptionPath; stopsOn: 'any but a number' | 'false or an error'; mustBeFunction?: boolean };
  databaseOption?: string;
  /** The option that chooses between RESP2 and RESP3. */
  protocolOption?: string;
  /** How the server's address is given, where only one way works. */
  address?: 'options only' | 'no url option';
  /** The options of other clients and versions, which this one ignores. */
  foreignOptions: Record<string, ForeignOption>;
}

export interface ForeignOption {
  /** This client's own option for the purpose, if it has one. */
  own?: OptionPath;
  /** True when the value means the same there. */
  isMovable?: boolean;
}

/** Options that this client takes under the same name, but inside `parent`. */
export function movedInto(parent: string, ...names: string[]): Record<string, ForeignOption> {
  return Object.fromEntries(names.map((name) => [name, { own: [parent, name], isMovable: true }]));
}
