const SPREAD = 0.1;

/**
 * Code for a whole number within a tenth of `amount`: above it, or below where that would pass `limit`.
 * Nothing when the amount is too small to spread.
 */
export function jitteredCode(amountCode: string, amount: number, limit: number): string | undefined {
  const spread = Math.floor(amount * SPREAD);
  if (spread < 2 || !Number.isInteger(amount)) return undefined;
  return `${amountCode} ${amount + spread > limit ? '-' : '+'} Math.floor(Math.random() * ${spread})`;
}
