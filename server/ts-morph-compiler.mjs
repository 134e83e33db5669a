// Stands in for `ts-morph` in the bundle and in tests. The engine works on compiler nodes, through ts-morph's `ts` export.
// Taking that export from its source leaves out 4 MB that is never used, and three getters on every `ts.` access.
import compiler from '@ts-morph/common/dist/typescript.js';

export const ts = { ...compiler };
