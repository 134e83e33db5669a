import type { Rule } from '../rule';
import { maxRetries } from './max-retries';
import { noClientPerRequest } from './no-client-per-request';
import { noIgnoredArgument } from './no-ignored-argument';
import { noUnknownClientApi } from './no-unknown-client-api';
import { requireClose } from './require-close';
import { requireConnect } from './require-connect';
import { requireDedicatedConnection } from './require-dedicated-connection';
import { requireErrorListener } from './require-error-listener';
import { requireReconnect } from './require-reconnect';
import { requireTimeout } from './require-timeout';
import { uncheckedCall } from './unchecked-call';

export const connectionRules: Rule[] = [
  requireTimeout,
  maxRetries,
  noClientPerRequest,
  noIgnoredArgument,
  requireErrorListener,
  requireReconnect,
  requireDedicatedConnection,
  uncheckedCall,
  requireConnect,
  requireClose,
  noUnknownClientApi,
];
