import { formatNumber, language, selectCatalog } from "../i18n";

const computeGcd = (a: number, b: number): number => (b === 0 ? a : computeGcd(b, a % b));

/** Returns a probability as a percentage. If that needs more than 4 decimals, it is rounded, and fraction is exact. */
export function splitOdds(weight: number, totalWeight: number): { percentage: string; fraction?: string } {
  const formatPercent = (options: Intl.NumberFormatOptions) =>
    (weight / totalWeight).toLocaleString(language, { style: "percent", ...options });
  if ((weight * 1_000_000) % totalWeight === 0) return { percentage: formatPercent({ maximumFractionDigits: 4 }) };

  const divisor = computeGcd(weight, totalWeight);
  const fraction = `${formatNumber(weight / divisor)}/${formatNumber(totalWeight / divisor)}`;
  return { percentage: `≈\u00a0${formatPercent({ maximumSignificantDigits: 3 })}`, fraction };
}

/** Formats a probability exactly, such as "10%" or "3/11 ≈ 27.3%". */
export function formatOdds(weight: number, totalWeight: number) {
  const { percentage, fraction } = splitOdds(weight, totalWeight);
  return fraction ? `${fraction} ${percentage}` : percentage;
}

const fallbackTexts = selectCatalog(
  {
    SOLD_OUT: (label: string) => `It landed on “${label}”, which was sold out, so you got this instead.`,
    MEMBER_LIMIT: (label: string) => `It landed on “${label}”, which you can't win again, so you got this instead.`,
    OUT_OF_CODES: (label: string) => `It landed on “${label}”, whose codes had run out, so you got this instead.`,
    FREEZE_LIMIT: (label: string) =>
      `It landed on “${label}”, whose freezes you couldn't hold, so you got this instead.`,
  },
  {
    SOLD_OUT: (label) => `抽中的“${label}”已发完，因此改为此奖项。`,
    MEMBER_LIMIT: (label) => `抽中的“${label}”已达你的中奖上限，因此改为此奖项。`,
    OUT_OF_CODES: (label) => `抽中的“${label}”兑换码已发完，因此改为此奖项。`,
    FREEZE_LIMIT: (label) => `抽中的“${label}”会使保签卡超出上限，因此改为此奖项。`,
  },
);

/** Explains why the fallback was given in place of the slice named sampledLabel. */
export const describeFallback = (reason: keyof typeof fallbackTexts, sampledLabel: string) =>
  fallbackTexts[reason](sampledLabel);
