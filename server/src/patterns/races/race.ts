import type { Guard } from '../../flow/guards';
import type { Operation } from '../../model/operation';

/** A read, and a later write of its key in the same piece of work. Another caller's commands can come between them. */
export interface Gap {
  read: Operation;
  write: Operation;
}

/** How the read decides the write. */
export type Decision =
  /** The write is sent only when the read found nothing, or a count within some bound. */
  | { kind: 'lock' | 'claim' | 'limit'; guard: Guard }
  /** What is written is worked out from what was read. */
  | { kind: 'count' | 'append' }
  /** What was read is deleted as used: one value, or a whole collection. */
  | { kind: 'single use'; evidence: 'strong' | 'weak' }
  | { kind: 'drain' };

export type Race = Gap & Decision;
