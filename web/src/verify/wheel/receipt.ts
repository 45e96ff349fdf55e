// The schema and hash functions of a wheel's receipt. This directory implements docs/wheel-receipt.md.
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import * as z from "zod/mini";
import { createHexSchema, encodeUint, hashHex, hashText } from "../receipt";

const scheme = "luckyday-wheel-1";

const hashSchema = createHexSchema(32);
// JSON.parse reads "-0" as negative zero, which is not written in digits alone.
const numberSchema = z.int32().check(z.refine((value) => value > 0 || Object.is(value, 0)));
const idSchema = z.string().check(z.refine((text) => /^[1-9]\d{0,18}$/.test(text) && BigInt(text) < 2n ** 63n));

const sliceSchema = z.strictObject({
  id: idSchema,
  label: z.string(),
  weight: numberSchema,
  gift: z.string(),
  prize: z.nullable(idSchema),
  stock: z.nullable(numberSchema),
  winsPerMember: z.nullable(numberSchema),
  fallback: z.boolean(),
  sampledCount: numberSchema,
  givenCount: numberSchema,
});

const spinSchema = z.strictObject({
  number: numberSchema,
  key: z.string(),
  position: numberSchema,
  sampled: idSchema,
  given: idSchema,
  fallbackReason: z.nullable(z.enum(["SOLD_OUT", "MEMBER_LIMIT", "OUT_OF_CODES", "FREEZE_LIMIT"])),
  priorWins: numberSchema,
  hash: hashSchema,
});

export const wheelReceiptSchema = z.strictObject({
  scheme: z.literal(scheme),
  wheel: idSchema,
  period: numberSchema,
  date: z.iso.date(),
  seed: createHexSchema(32),
  commitment: hashSchema,
  endReason: z.enum(["DAY_ENDED", "SLICES_CHANGED", "RESTORE", "RECORD_FULL"]),
  spinCount: numberSchema,
  head: hashSchema,
  slices: z.array(sliceSchema),
  wins: z.array(z.strictObject({ position: numberSchema, slice: idSchema, nonce: hashSchema })),
  member: z.optional(
    z.strictObject({
      ticket: createHexSchema(16),
      spins: z.array(spinSchema).check(z.minLength(1), z.maxLength(1000)),
    }),
  ),
});

export type WheelReceipt = z.infer<typeof wheelReceiptSchema>;
export type ReceiptSlice = z.infer<typeof sliceSchema>;
export type ReceiptSpin = z.infer<typeof spinSchema>;

type Line = [name: string, ...values: (string | number | boolean | null)[]];

function hashLines(...lines: Line[]) {
  const texts = lines.map(([name, ...values]) => `${name}=${values.map((value) => value ?? "none").join()}\n`);
  return hashText(`scheme=${scheme}\n${texts.join("")}`);
}

export const computeCommitment = ({ wheel, period, date, seed, slices }: WheelReceipt) =>
  hashLines(
    ["wheel", wheel],
    ["period", period],
    ["date", date],
    ["seedHash", hashHex(seed)],
    ...slices.map(({ id, label, weight, gift, prize, stock, winsPerMember, fallback }): Line => {
      return ["slice", id, hashText(label), weight, hashText(gift), prize, stock, winsPerMember, fallback];
    }),
  );

export function computeHead({ commitment, endReason, spinCount, slices, wins }: WheelReceipt) {
  const winsHash = wins.reduce(
    (hash, { position, slice, nonce }) =>
      hashHex(hash + encodeUint(4, position) + encodeUint(8, BigInt(slice)) + nonce),
    "0".repeat(64),
  );
  return hashLines(
    ["commitment", commitment],
    ["endReason", endReason],
    ["spinCount", spinCount],
    ...slices.map(({ sampledCount, givenCount }): Line => ["counts", sampledCount, givenCount]),
    ["wins", winsHash],
  );
}

export const computeNonce = (ticket: string, { number, key }: ReceiptSpin) =>
  hashHex(ticket + encodeUint(4, number) + bytesToHex(utf8ToBytes(key)));

export const computeSpinHash = (commitment: string, nonce: string, spin: ReceiptSpin) =>
  hashLines(
    ["commitment", commitment],
    ["nonce", nonce],
    ["position", spin.position],
    ["sampled", spin.sampled],
    ["given", spin.given],
    ["fallbackReason", spin.fallbackReason],
    ["priorWins", spin.priorWins],
  );

/** Returns the slice that nonce samples. The weights must have a positive sum. */
export function sampleSlice({ seed, slices }: WheelReceipt, nonce: string) {
  const totalWeight = slices.reduce((sum, { weight }) => sum + weight, 0);
  let target = Number(BigInt(`0x${hashHex(seed + nonce)}`) % BigInt(totalWeight));
  return slices.find(({ weight }) => (target -= weight) < 0);
}
