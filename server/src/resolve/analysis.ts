import type { Evaluator } from './evaluator';
import type { Resolver } from './resolved';

/** What answers questions about expressions while one file is analysed. */
export interface Analysis {
  readonly evaluator: Evaluator;
  /** Trusts annotations. */
  readonly resolver: Resolver;
}
