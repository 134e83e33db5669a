import type { Rule } from '../rule';
import { noJsonMismatch } from './no-json-mismatch';
import { noKeyCollision } from './no-key-collision';
import { noKeyTypeConflict } from './no-key-type-conflict';
import { noSecretInKey } from './no-secret-in-key';
import { noUnwrittenKey } from './no-unwritten-key';

export const keyspaceRules: Rule[] = [noUnwrittenKey, noKeyTypeConflict, noJsonMismatch, noKeyCollision, noSecretInKey];
