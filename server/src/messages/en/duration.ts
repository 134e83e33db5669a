import { inUnits } from '../time';

const NAMES = { year: 'years', day: 'days', hour: 'h', minute: 'min', second: 's', millisecond: 'ms' };

/** Such as `25 h` or `about 8.2 years`. */
export function duration(seconds: number): string {
  const { amount, unit, isExact } = inUnits(seconds);
  return `${isExact ? '' : 'about '}${amount} ${amount === 1 ? NAMES[unit].replace(/(?<=..)s$/, '') : NAMES[unit]}`;
}
