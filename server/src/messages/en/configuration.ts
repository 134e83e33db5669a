import type { printParseErrorCode } from 'jsonc-parser';

export type JsonFault = ReturnType<typeof printParseErrorCode>;

const TYPES: Record<string, string> = { int: 'a whole number', array: 'a list', object: 'an object' };

/** The mistakes in a redis-lint.json. `name` is a setting's path in quotes, or else `whole`. */
export const configuration = {
  whole: 'The configuration',
  unusable: (problem: string): string => `The configuration is not usable: ${problem}.`,
  notJson: (fault: JsonFault): string => `Not valid JSON: ${fault.replace(/\B[A-Z]/g, ' $&').toLowerCase()}.`,
  unknown: ({ name, isRule }: { name: string; isRule: boolean }): string =>
    `Unknown ${isRule ? 'rule' : 'setting'} ${name}.`,
  didYouMean: (mistake: string, nearest: string): string => `${mistake} Did you mean "${nearest}"?`,
  missing: (name: string): string => `${name} is missing.`,
  notAmong: (name: string, valid: string[]): string => `${name} must be one of ${valid.join(', ')}.`,
  wrongType: (name: string, type: string): string => `${name} must be ${TYPES[type] ?? `a ${type}`}.`,
  empty: (name: string): string => `${name} must not be empty.`,
  tooSmall: (name: string, least: number, isAllowed: boolean): string =>
    `${name} must be ${isAllowed ? 'at least' : 'more than'} ${least}.`,
  tooLarge: (name: string): string => `${name} is too large.`,
  notAVersion: (name: string): string => `${name} is not valid: expected a version such as "7.0".`,
  invalid: (name: string): string => `${name} is not valid.`,
};
