import { verifyInNewWorker } from "../../../src/verify/verifyInWorker";
import { t as verifyTexts } from "../../../src/verify/wheel/texts";
import type { SpinFragment } from "./generated";
import { matchesSeenTerms } from "./seenTerms";
import { loadSeenTerms } from "./spinStorage";
import { t } from "./texts";

export interface CheckResult {
  /** "consistent" means that the receipt verifies, and that this device has no terms to compare it with. */
  verdict: "fair" | "consistent" | "invalid";
  explanation: string;
}

/** Verifies receiptText, then compares it with the result that the member was shown and the terms that they saw. */
export async function checkSpin(spin: SpinFragment, receiptText: string): Promise<CheckResult> {
  const { wheel: result } = await verifyInNewWorker(new Blob([receiptText]));
  if (!result?.valid) return { verdict: "invalid", explanation: verifyTexts.failures[result?.code ?? "notReceipt"] };

  const { commitment, slices, member } = result.receipt;
  const recorded = member?.spins.find(({ number }) => number === spin.number);
  const isSameSpin =
    commitment === spin.period.commitment &&
    recorded?.hash === spin.hash &&
    recorded.key === spin.idempotencyKey &&
    recorded.fallbackReason === spin.fallbackReason &&
    recorded.given === spin.slice.id &&
    slices.find(({ id }) => id === recorded.given)?.label === spin.slice.label;
  if (!isSameSpin) return { verdict: "invalid", explanation: t.otherSpin };

  const seenTerms = loadSeenTerms(spin);
  if (!seenTerms) return { verdict: "consistent", explanation: t.validUnseen(commitment.slice(0, 8)) };
  return matchesSeenTerms(seenTerms, result.receipt, recorded)
    ? { verdict: "fair", explanation: t.validSeen }
    : { verdict: "invalid", explanation: t.otherTerms };
}
