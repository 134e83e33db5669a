import type { ConfContext } from '../../model/context';
import type { Rule } from '../rule';
import { confAppendfsync } from './conf-appendfsync';
import { confDangerousCommands } from './conf-dangerous-commands';
import { confEvictionPolicy } from './conf-eviction-policy';
import { confMaxclients } from './conf-maxclients';
import { confMaxmemory } from './conf-maxmemory';
import { confReplicationBuffers } from './conf-replication-buffers';

export const confRules: Rule<ConfContext>[] = [
  confMaxmemory,
  confEvictionPolicy,
  confAppendfsync,
  confMaxclients,
  confReplicationBuffers,
  confDangerousCommands,
];
