// The receipt schema and hash functions. This directory implements docs/draw-receipt.md,
// and shares no code with the server.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import * as z from "zod/mini";

export const createHexSchema = (byteCount: number) =>
  z.string().check(z.regex(new RegExp(`^[0-9a-f]{${2 * byteCount}}$`)));
const hashSchema = createHexSchema(32);
const ticketSchema = createHexSchema(16);
const ticketListSchema = z.array(ticketSchema);
const idSchema = z.string().check(z.regex(/^[1-9]\d*$/));
const positiveIntSchema = z.int().check(z.minimum(1));

const rulesFields = { previous: hashSchema, winsPerPerson: positiveIntSchema };
const manifestFields = {
  previous: hashSchema,
  kind: z.literal("DRAW"),
  draw: idSchema,
  tier: idSchema,
  bonus: z.optional(z.literal(true)),
  count: positiveIntSchema,
  pool: hashSchema,
  excluded: hashSchema,
};
const revocationFields = {
  previous: hashSchema,
  draw: idSchema,
  reasonHash: hashSchema,
  reason: z.optional(z.string()),
};

const recordSchema = z.union([
  z.strictObject({
    ...rulesFields,
    kind: z.enum(["RULES", "RESTORE"]),
    method: z.literal("SERVER_SEED"),
    nextCommitment: hashSchema,
  }),
  z.strictObject({ ...rulesFields, kind: z.literal("RULES"), method: z.enum(["DRAND", "MANUAL"]) }),
  z.strictObject({
    ...manifestFields,
    method: z.literal("SERVER_SEED"),
    commitment: hashSchema,
    nextCommitment: hashSchema,
    seed: createHexSchema(32),
    winners: ticketListSchema,
  }),
  z.strictObject({
    ...manifestFields,
    method: z.literal("DRAND"),
    beacon: createHexSchema(96),
    round: positiveIntSchema,
    signature: z.optional(createHexSchema(48)),
    winners: z.optional(ticketListSchema),
  }),
  z.strictObject({
    ...manifestFields,
    method: z.literal("MANUAL"),
    named: ticketListSchema,
    winners: ticketListSchema,
  }),
  z.strictObject({ ...revocationFields, kind: z.literal("FORFEIT"), ticket: ticketSchema }),
  z.strictObject({ ...revocationFields, kind: z.literal("VOID") }),
  z.strictObject({ previous: hashSchema, kind: z.literal("REINSTATE"), ticket: ticketSchema }),
]);

const poolSchema = z.strictObject({
  hash: hashSchema,
  tickets: ticketListSchema,
  weights: z.array(positiveIntSchema.check(z.maximum(1_000_000))),
});

const baseScheme = "luckyday-draw-1";
const bonusScheme = "luckyday-draw-2";

/** Returns the oldest scheme that can express records. */
export const selectScheme = (records: object[]) =>
  records.some((record) => "bonus" in record) ? bonusScheme : baseScheme;

export const receiptSchema = z.strictObject({
  scheme: z.enum([baseScheme, bonusScheme]),
  activity: idSchema,
  head: hashSchema,
  records: z.array(recordSchema),
  pools: z.array(poolSchema),
});

export type Receipt = z.infer<typeof receiptSchema>;
export type ChainRecord = z.infer<typeof recordSchema>;
export type Manifest = Extract<ChainRecord, { kind: "DRAW" }>;
export type Pool = z.infer<typeof poolSchema>;

/**
 * Returns the SHA-256 of hex-encoded bytes, in hex. crypto.subtle is unavailable on insecure origins,
 * so it is not used.
 */
export const hashHex = (hex: string) => bytesToHex(sha256(hexToBytes(hex)));

export const hashText = (text: string) => bytesToHex(sha256(utf8ToBytes(text)));

/** Encodes value as a big-endian unsigned integer of byteCount bytes, in hex. */
export const encodeUint = (byteCount: number, value: number | bigint) =>
  value.toString(16).padStart(2 * byteCount, "0");

export const hashTicketSet = (tickets: Iterable<string>) => hashHex([...tickets].sort().join(""));

export const hashPool = ({ tickets, weights }: Pool) =>
  hashHex(tickets.map((ticket, index) => ticket + encodeUint(4, weights[index] ?? 0)).join(""));

const hashedFieldNames =
  "previous kind method winsPerPerson draw tier bonus count pool excluded commitment nextCommitment beacon round named ticket reasonHash".split(
    " ",
  );

export function hashRecord(activityId: string, fields: Partial<Record<string, string | number | boolean | string[]>>) {
  const lines = hashedFieldNames.filter((name) => name in fields).map((name) => `${name}=${String(fields[name])}\n`);
  return hashText(`scheme=${selectScheme([fields])}\nactivity=${activityId}\n${lines.join("")}`);
}
