import { caching } from './caching';
import { commands } from './commands';
import { comments } from './comments';
import { conf } from './conf';
import { connections } from './connections';
import { editor } from './editor';
import { expiry } from './expiry';
import { keys } from './keys';
import { replies } from './replies';
import { values } from './values';

export const en = { caching, commands, comments, conf, connections, editor, expiry, keys, replies, values };
