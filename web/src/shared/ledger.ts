import { formatCount, formatDate, formatNumber, selectCatalog } from "./i18n";
import { formatMultiplier } from "./multiplier";

const t = selectCatalog(
  {
    pending: (amount: string, date: string) => `${amount} pending until ${date}`,
    takenFromPending: (amount: string) => `${amount} taken from pending points`,
    expired: (amount: string) => `${amount} had already expired`,
    shortfall: (amount: string) => `${amount} not covered by the balance`,
    availableOn: (amount: number, date: string) => `${formatCount(amount, "point")} will be available on ${date}.`,
    availableBy: (amount: number, date: string) => `Another ${formatNumber(amount)} will follow by ${date}.`,
  },
  {
    pending: (amount, date) => `${amount} 积分待 ${date} 生效`,
    takenFromPending: (amount) => `从待生效积分中扣除 ${amount}`,
    expired: (amount) => `${amount} 积分此前已过期`,
    shortfall: (amount) => `余额不足，${amount} 积分未扣回`,
    availableOn: (amount, date) => `${formatNumber(amount)} 积分将于 ${date} 生效。`,
    availableBy: (amount, date) => `另有 ${formatNumber(amount)} 积分将陆续生效，最晚 ${date}。`,
  },
);

interface LedgerAmounts {
  kind: string;
  multiplierPercent: number | null;
  pendingAmount: number;
  availableOn: string | null;
  expiredAmount: number;
  shortfall: number;
}

/** Returns a phrase for each part of a ledger entry that its change of the balance does not show. */
export function describeLedgerAmounts(entry: LedgerAmounts) {
  const { kind, multiplierPercent, pendingAmount, availableOn, expiredAmount, shortfall } = entry;
  return [
    multiplierPercent && formatMultiplier(multiplierPercent),
    pendingAmount > 0 && availableOn && t.pending(formatNumber(pendingAmount), formatDate(availableOn)),
    pendingAmount < 0 && kind === "REVERSAL" && t.takenFromPending(formatNumber(-pendingAmount)),
    expiredAmount > 0 && t.expired(formatNumber(expiredAmount)),
    shortfall > 0 && t.shortfall(formatNumber(shortfall)),
  ].filter((phrase) => typeof phrase === "string");
}

const maxPendingSentences = 3;

/** Returns a sentence for each of the first dates of pendingPoints, and one that sums any others. */
export function describePendingPoints(pendingPoints: readonly { amount: number; availableOn: string }[]) {
  const listedCount = pendingPoints.length > maxPendingSentences ? maxPendingSentences - 1 : maxPendingSentences;
  const sentences = pendingPoints
    .slice(0, listedCount)
    .map(({ amount, availableOn }) => t.availableOn(amount, formatDate(availableOn)));
  const others = pendingPoints.slice(listedCount);
  const last = others.at(-1);
  if (!last) return sentences;
  const otherAmount = others.reduce((sum, { amount }) => sum + amount, 0);
  return [...sentences, t.availableBy(otherAmount, formatDate(last.availableOn))];
}
