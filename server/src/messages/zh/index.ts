import type { en } from '../en';
import { caching } from './caching';
import { client } from './client';
import { commands } from './commands';
import { comments } from './comments';
import { conf } from './conf';
import { configuration } from './configuration';
import { connections } from './connections';
import { editor } from './editor';
import { evidence } from './evidence';
import { expiry } from './expiry';
import { files } from './files';
import { keys } from './keys';
import { keyspace } from './keyspace';
import { measured } from './measured';
import { messaging } from './messaging';
import { output } from './output';
import { replies } from './replies';
import { scripts } from './scripts';
import { snippets } from './snippets';
import { usage } from './usage';
import { values } from './values';

export const zh: typeof en = {
  caching,
  client,
  commands,
  comments,
  conf,
  configuration,
  connections,
  editor,
  evidence,
  expiry,
  files,
  keys,
  keyspace,
  measured,
  messaging,
  output,
  replies,
  scripts,
  snippets,
  usage,
  values,
};
