const UNITS: [name: string, seconds: number][] = [
  ['years', 365.25 * 86_400],
  ['days', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
  ['ms', 0.001],
];

/** A duration in the largest unit that fits: `2 h`, `8.2 years`. */
export function duration(seconds: number): string {
  const [name, size] = UNITS.find(([, unit]) => Math.abs(seconds) >= unit) ?? ['s', 1];
  const amount = Number((seconds / size).toFixed(1));
  return `${amount} ${amount === 1 ? name.replace(/(?<=..)s$/, '') : name}`;
}
