import type { ReceiptSpin, WheelReceipt } from "../../../src/verify/wheel/receipt";
import type { MemberWheelFragment } from "./generated";

/** What this device showed and sent before a spin. A check compares the receipt with it, not with a later response. */
export type SeenTerms = ReturnType<typeof createSeenTerms> & {
  /** The id in the spin's response, once that has arrived. */
  spinId?: string;
};

export const createSeenTerms = ({ wheel, ticket, spinCount, slices }: MemberWheelFragment, idempotencyKey: string) => ({
  idempotencyKey,
  commitment: wheel.commitment,
  ticket,
  spinCount,
  slices: slices.map(({ slice: { id, label, weight, remainingStock, remainingStockToday }, unavailableReason }) => ({
    id,
    label,
    weight,
    stock: remainingStock === null ? remainingStockToday : Math.min(remainingStock, remainingStockToday ?? Infinity),
    isAvailable: unavailableReason === null,
  })),
});

/**
 * Reports whether spin, which is in receipt, was decided on terms. It compares every input of the sample, because a
 * server that could vary one of them could choose the result.
 */
export function matchesSeenTerms(terms: SeenTerms, { commitment, member, slices }: WheelReceipt, spin: ReceiptSpin) {
  return (
    terms.commitment === commitment &&
    terms.ticket === member?.ticket &&
    terms.idempotencyKey === spin.key &&
    terms.spinCount + 1 === spin.number &&
    terms.slices.length === slices.length &&
    slices.every(({ id, label, weight, stock }, index) => {
      const seen = terms.slices[index];
      if (seen?.id !== id || seen.label !== label || seen.weight !== weight) return false;
      // The receipt has the stock at the period's start, which can only have decreased.
      if ((seen.stock ?? Infinity) > (stock ?? Infinity)) return false;
      // Only the member's own spins can reach their limit, and the number shows that there was none in between.
      return !(id === spin.sampled && seen.isAvailable && spin.fallbackReason === "MEMBER_LIMIT");
    })
  );
}
