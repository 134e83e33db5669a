import { caching } from './caching';
import { commands } from './commands';
import { comments } from './comments';
import { conf } from './conf';
import { connections } from './connections';
import { editor } from './editor';
import { expiry } from './expiry';
import { keys } from './keys';
import { keyspace } from './keyspace';
import { messaging } from './messaging';
import { replies } from './replies';
import { scripts } from './scripts';
import { values } from './values';

export const en = {
  caching,
  commands,
  comments,
  conf,
  connections,
  editor,
  expiry,
  keys,
  keyspace,
  messaging,
  replies,
  scripts,
  values,
};
