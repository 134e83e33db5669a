const BYTE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];

export function grouped(amount: number): string {
  return amount.toLocaleString('en-US');
}

/** Such as `1.5 MB`, in the units of redis.conf. */
export function inBytes(bytes: number): string {
  const step = BYTE_UNITS.findLastIndex((_unit, index) => index === 0 || bytes >= 1024 ** index);
  const amount = bytes / 1024 ** step;
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))} ${BYTE_UNITS[step]}`;
}

export function dayOf(timestamp: string): string {
  return timestamp.slice(0, 'YYYY-MM-DD'.length);
}
