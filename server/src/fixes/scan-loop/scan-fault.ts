import type { Fix } from '../fix';

/** A way in which a loop misreads its scan, with the fixes for it. */
export interface ScanFault {
  message: string;
  fixes: () => (Fix | undefined)[];
}
