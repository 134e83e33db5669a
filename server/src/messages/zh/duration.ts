import { inUnits } from '../time';

const NAMES = { year: '年', day: '天', hour: '小时', minute: '分钟', second: '秒', millisecond: '毫秒' };

export function duration(seconds: number): string {
  const { amount, unit, isExact } = inUnits(seconds);
  return `${isExact ? '' : '约 '}${amount} ${NAMES[unit]}`;
}
