import type { Rule } from '../rule';
import { noInvalidScript } from './no-invalid-script';
import { noScriptInterpolation } from './no-script-interpolation';

export const scriptRules: Rule[] = [noInvalidScript, noScriptInterpolation];
