import { isAtLeast, type Version } from '../workspace/versions';
import { type Connection, movedInto } from './connection';
import type { Topology } from './dialect';

/** Version 3, which takes camel case for its snake-case options. */
export const CALLBACK_CONNECTION: Connection = {
  opens: 'at once',
  unheardError: 'crashes',
  mutingOption: 'retry_strategy',
  reconnect: { path: ['retry_strategy'], stopsOn: 'any but a number', mustBeFunction: true },
  databaseOption: 'db',
  foreignOptions: { socket: { own: ['host'] }, database: { own: ['db'] }, keyPrefix: { own: ['prefix'] } },
};

const RECONNECT = ['socket', 'reconnectStrategy'];

const TIMEOUT: Connection['timeout'] = {
  path: ['commandOptions', 'timeout'],
  code: String,
  alternatives: ['disableOfflineQueue', 'withCommandOptions', 'withAbortSignal'],
};

/** Versions 4 to 6. */
export function promiseConnection(version: Version | undefined, topology: Topology): Connection {
  const common: Connection = {
    opens: 'on connect',
    // An unknown version may be 3, which connects by itself. So does a pool before 5.12.
    failsUnconnected: topology === 'pool' ? isAtLeast(version, 5, 12) : version !== undefined,
    unheardError: 'crashes',
    databaseOption: 'database',
    foreignOptions: {},
  };
  // The timeout came with 5.6, and 6 sets it by default.
  const timeout = version?.major === 5 && isAtLeast(version, 5, 6) ? TIMEOUT : undefined;
  if (topology === 'sentinel') return common;
  if (topology === 'cluster') {
    return {
      ...common,
      timeout,
      reconnect: { path: ['defaults', ...RECONNECT], stopsOn: 'false or an error' },
      foreignOptions: movedInto('defaults', 'username', 'password'),
    };
  }
  return {
    ...common,
    timeout: topology === 'single' ? timeout : undefined,
    reconnect: { path: RECONNECT, stopsOn: 'false or an error' },
    protocolOption: isAtLeast(version, 5) ? 'RESP' : undefined,
    // An unknown version may be 3, which takes all of these.
    ...(version && { address: 'options only', foreignOptions: foreignOptions(version) }),
  };
}

function foreignOptions(version: Version): Connection['foreignOptions'] {
  return {
    ...movedInto('socket', 'host', 'port', 'family', 'connectTimeout', 'reconnectStrategy'),
    path: { own: ['socket', 'path'] },
    tls: { own: ['socket', 'tls'] },
    db: { own: ['database'], isMovable: true },
    auth_pass: { own: ['password'], isMovable: true },
    connect_timeout: { own: ['socket', 'connectTimeout'] },
    retry_strategy: { own: RECONNECT },
    retryStrategy: { own: RECONNECT },
    enable_offline_queue: { own: ['disableOfflineQueue'] },
    enableOfflineQueue: { own: ['disableOfflineQueue'] },
    maxRetriesPerRequest: {},
    commandTimeout: isAtLeast(version, 5, 6) ? { own: ['commandOptions', 'timeout'], isMovable: true } : {},
    // A declared 6.0 may well be a later 6 once installed.
    ...(version.major < 6 ? { prefix: {}, keyPrefix: {} } : { prefix: { own: ['keyPrefix'] } }),
  };
}
