import { isUnambiguousJson } from "../strictJson";
import {
  computeCommitment,
  computeHead,
  computeNonce,
  computeSpinHash,
  sampleSlice,
  wheelReceiptSchema,
  type ReceiptSlice,
  type ReceiptSpin,
  type WheelReceipt,
} from "./receipt";

/** The check that an invalid receipt failed. */
export type WheelFailureCode =
  "notReceipt" | "commitment" | "head" | "slices" | "counts" | "wins" | "spinHash" | "spinOrder" | "sample" | "outcome";

export interface WheelFailure {
  valid: false;
  code: WheelFailureCode;
  /** The number of the member's spin that failed the check. */
  spinNumber?: number;
}

export type WheelVerificationResult = { valid: true; receipt: WheelReceipt } | WheelFailure;

const periodChecks: [WheelFailureCode, isValid: (receipt: WheelReceipt) => boolean][] = [
  ["commitment", (receipt) => receipt.commitment === computeCommitment(receipt)],
  ["head", (receipt) => receipt.head === computeHead(receipt)],
  ["slices", hasValidSlices],
  ["counts", hasValidCounts],
  ["wins", hasValidWins],
];

/** Parses text as a wheel's receipt, and replays its listed wins and its member's spins, using no other input. */
export function verifyWheelReceipt(text: string): WheelVerificationResult {
  const receipt = parseReceipt(text);
  if (!receipt) return { valid: false, code: "notReceipt" };
  const [code] = periodChecks.find(([, isValid]) => !isValid(receipt)) ?? [];
  if (code) return { valid: false, code };
  return findInvalidSpin(receipt) ?? { valid: true, receipt };
}

function parseReceipt(text: string) {
  try {
    const receipt = wheelReceiptSchema.parse(JSON.parse(text));
    return isUnambiguousJson(text) ? receipt : undefined;
  } catch {
    return undefined;
  }
}

const areDistinct = (values: string[]) => new Set(values).size === values.length;

function hasValidSlices({ slices }: WheelReceipt) {
  const fallbacks = slices.filter(({ fallback }) => fallback);
  return (
    slices.length >= 2 &&
    slices.length <= 24 &&
    areDistinct(slices.map(({ id }) => id)) &&
    slices.every(({ weight }) => weight >= 1 && weight <= 1_000_000) &&
    fallbacks.length === 1 &&
    fallbacks.every(({ stock, winsPerMember }) => stock === null && winsPerMember === null)
  );
}

function hasValidCounts({ slices, spinCount }: WheelReceipt) {
  return (
    slices.reduce((sum, { sampledCount }) => sum + sampledCount, 0) === spinCount &&
    slices.reduce((sum, { givenCount }) => sum + givenCount, 0) === spinCount &&
    slices.every((slice) => slice.fallback || slice.givenCount <= Math.min(slice.sampledCount, slice.stock ?? Infinity))
  );
}

function hasValidWins(receipt: WheelReceipt) {
  const { wins, slices, spinCount } = receipt;
  return (
    wins.every(({ position }, index) => position > (wins[index - 1]?.position ?? 0) && position <= spinCount) &&
    areDistinct(wins.map(({ nonce }) => nonce)) &&
    wins.every((win) => {
      const sampled = sampleSlice(receipt, win.nonce);
      return sampled?.id === win.slice && sampled.stock !== null;
    }) &&
    slices.every(
      ({ id, stock, givenCount }) => stock === null || wins.filter(({ slice }) => slice === id).length === givenCount,
    )
  );
}

function findInvalidSpin(receipt: WheelReceipt): WheelFailure | undefined {
  if (!receipt.member) return;
  const { ticket, spins } = receipt.member;
  for (const [index, spin] of spins.entries()) {
    const code = checkSpin(receipt, spin, computeNonce(ticket, spin), spins.slice(0, index));
    if (code) return { valid: false, code, spinNumber: spin.number };
  }
}

/** Returns the code of the first check that spin fails, or undefined if it passes all. */
function checkSpin(receipt: WheelReceipt, spin: ReceiptSpin, nonce: string, earlierSpins: ReceiptSpin[]) {
  if (spin.hash !== computeSpinHash(receipt.commitment, nonce, spin)) return "spinHash";

  const previous = earlierSpins.at(-1) ?? { number: spin.number - 1, position: 0 };
  const isInOrder = spin.number === previous.number + 1 && spin.position > previous.position;
  if (!isInOrder || spin.position > receipt.spinCount) return "spinOrder";

  const sampled = sampleSlice(receipt, nonce);
  if (sampled?.id !== spin.sampled) return "sample";

  const given = spin.fallbackReason ? receipt.slices.find(({ fallback }) => fallback) : sampled;
  if (given?.id !== spin.given) return "outcome";

  const listedNonce = receipt.wins.find(({ position }) => position === spin.position)?.nonce;
  const isOutcomeValid =
    hasValidPriorWins(spin, earlierSpins) &&
    listAllowedReasons(receipt, sampled, spin).includes(spin.fallbackReason) &&
    listedNonce === (given.stock === null ? undefined : nonce) &&
    earlierSpins.filter((earlier) => earlier.given === given.id).length < given.givenCount &&
    earlierSpins.filter((earlier) => earlier.sampled === sampled.id).length < sampled.sampledCount;
  return isOutcomeValid ? undefined : "outcome";
}

function hasValidPriorWins({ sampled, priorWins }: ReceiptSpin, earlierSpins: ReceiptSpin[]) {
  const index = earlierSpins.findLastIndex((earlier) => earlier.sampled === sampled);
  const baseline = earlierSpins[index];
  if (!baseline) return true;
  return priorWins === baseline.priorWins + earlierSpins.slice(index).filter(({ given }) => given === sampled).length;
}

function listAllowedReasons(
  { wins }: WheelReceipt,
  sampled: ReceiptSlice,
  spin: ReceiptSpin,
): ReceiptSpin["fallbackReason"][] {
  const earlierWinCount = wins.filter(({ slice, position }) => slice === sampled.id && position < spin.position).length;
  if (earlierWinCount >= (sampled.stock ?? Infinity)) return ["SOLD_OUT"];
  if (spin.priorWins >= (sampled.winsPerMember ?? Infinity)) return ["MEMBER_LIMIT"];
  if (sampled.fallback) return [null];
  // The receipt lists neither codes nor a member's freezes, so it can neither confirm nor refute these reasons.
  return [
    null,
    sampled.prize === null ? null : "OUT_OF_CODES",
    sampled.gift.includes("freezes=") ? "FREEZE_LIMIT" : null,
  ];
}
