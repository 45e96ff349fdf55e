import { isSignedByQuicknet, quicknetPublicKey } from "./beacon";
import {
  hashHex,
  hashPool,
  hashRecord,
  hashText,
  hashTicketSet,
  receiptSchema,
  selectScheme,
  type ChainRecord,
  type Manifest,
  type Pool,
  type Receipt,
} from "./receipt";
import { WeightedSampler } from "./sampler";
import { isUnambiguousJson } from "./strictJson";

/** The check that an invalid receipt failed. */
export type FailureCode =
  | "notReceipt"
  | "shape"
  | "pool"
  | "chain"
  | "reason"
  | "rules"
  | "order"
  | "excluded"
  | "seed"
  | "beacon"
  | "signature"
  | "winners"
  | "amendment"
  | "head";

/** A valid receipt with the hash of each record, or the first failure's code with its 1-based record number. */
export type VerificationResult =
  { valid: true; receipt: Receipt; hashes: string[] } | { valid: false; code: FailureCode; record?: number };

class VerificationError extends Error {
  constructor(readonly code: FailureCode) {
    super(code);
  }
}

function assertValid(condition: unknown, code: FailureCode): asserts condition {
  if (!condition) throw new VerificationError(code);
}

/** Parses text as a receipt and replays all of its draws, using no other input. */
export function verifyReceipt(text: string): VerificationResult {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return { valid: false, code: "notReceipt" };
  }
  const { data: receipt, error } = receiptSchema.safeParse(json);
  if (error) {
    const [fieldName = "scheme", index] = error.issues[0]?.path ?? [];
    if (fieldName === "scheme") return { valid: false, code: "notReceipt" };
    return {
      valid: false,
      code: "shape",
      record: fieldName === "records" && typeof index === "number" ? index + 1 : undefined,
    };
  }
  if (!isUnambiguousJson(text)) return { valid: false, code: "shape" };
  if (receipt.scheme !== selectScheme(receipt.records)) return { valid: false, code: "notReceipt" };

  let recordNumber: number | undefined;
  try {
    const replay = new ActivityReplay(createSamplers(receipt));
    const hashes: string[] = [];
    for (const record of receipt.records) {
      recordNumber = hashes.length + 1;
      assertValid(recordNumber > 1 || record.kind === "RULES", "rules");
      assertValid(record.previous === (hashes.at(-1) ?? "0".repeat(64)), "chain");
      const hash = hashRecord(receipt.activity, record);
      replay.applyRecord(record, hash);
      hashes.push(hash);
    }
    recordNumber = undefined;
    assertValid(receipt.head === hashes.at(-1), "head");
    return { valid: true, receipt, hashes };
  } catch (cause) {
    if (cause instanceof VerificationError) return { valid: false, code: cause.code, record: recordNumber };
    throw cause;
  }
}

function createSamplers({ pools, records }: Receipt) {
  const referencedHashes = new Set(records.flatMap((record) => (record.kind === "DRAW" ? [record.pool] : [])));
  const isStrictlyAscending = ({ tickets }: Pool) =>
    tickets.every((ticket, index) => (tickets[index - 1] ?? "") < ticket);
  const samplers = new Map<string, WeightedSampler>();
  for (const pool of pools) {
    assertValid(
      pool.weights.length === pool.tickets.length && isStrictlyAscending(pool) && hashPool(pool) === pool.hash,
      "pool",
    );
    assertValid(referencedHashes.has(pool.hash) && !samplers.has(pool.hash), "pool");
    samplers.set(pool.hash, new WeightedSampler(pool));
  }
  return samplers;
}

/** An activity's state, reconstructed by applying its records in order. */
class ActivityReplay {
  private rules?: { method: string; winsPerPerson: number };
  private commitment?: string;
  private readonly usedCommitments = new Set<string>();
  private readonly drawIds = new Set<string>();
  /** Each draw that has winners and was not voided, with the tickets that hold its seats. */
  private readonly completedDraws = new Map<string, { manifest: Manifest; holders: Set<string> }>();
  private readonly forfeitedTickets = new Set<string>();
  private isAwaitingRound = false;

  constructor(private readonly samplers: Map<string, WeightedSampler>) {}

  applyRecord(record: ChainRecord, hash: string) {
    if ("reason" in record && record.reason !== undefined)
      assertValid(hashText(record.reason) === record.reasonHash, "reason");
    switch (record.kind) {
      case "RULES":
      case "RESTORE":
        assertValid(!this.rules || (this.rules.method === "MANUAL") === (record.method === "MANUAL"), "rules");
        this.rules = record;
        this.setCommitment(record.method === "SERVER_SEED" ? record.nextCommitment : undefined);
        break;
      case "DRAW":
        this.applyDraw(record, hash);
        break;
      case "FORFEIT":
        assertValid(this.completedDraws.get(record.draw)?.holders.delete(record.ticket), "amendment");
        this.forfeitedTickets.add(record.ticket);
        break;
      case "VOID":
        assertValid(this.completedDraws.delete(record.draw), "amendment");
        break;
      case "REINSTATE":
        assertValid(this.forfeitedTickets.delete(record.ticket), "amendment");
    }
  }

  private setCommitment(commitment: string | undefined) {
    this.commitment = commitment;
    if (commitment === undefined) return;
    assertValid(!this.usedCommitments.has(commitment), "seed");
    this.usedCommitments.add(commitment);
  }

  /** A bonus draw counts only the seats of its own tier, and any other draw only those of draws that are not bonus. */
  private computeExcludedTickets({ tier, bonus }: Manifest, winsPerPerson: number) {
    const countedDraws = [...this.completedDraws.values()].filter(({ manifest }) =>
      bonus ? manifest.tier === tier : !manifest.bonus,
    );
    const excluded = new Set(this.forfeitedTickets);
    const seatCounts = new Map<string, number>();
    for (const ticket of countedDraws.flatMap(({ holders }) => [...holders])) {
      const seatCount = (seatCounts.get(ticket) ?? 0) + 1;
      seatCounts.set(ticket, seatCount);
      if (seatCount >= (bonus ? 1 : winsPerPerson)) excluded.add(ticket);
    }
    return excluded;
  }

  private applyDraw(manifest: Manifest, hash: string) {
    assertValid(!this.drawIds.has(manifest.draw) && !this.isAwaitingRound, "order");
    this.drawIds.add(manifest.draw);
    assertValid(this.rules?.method === manifest.method, "rules");
    for (const { manifest: earlier, holders } of this.completedDraws.values())
      assertValid(earlier.tier !== manifest.tier || earlier.bonus === manifest.bonus || holders.size === 0, "rules");
    const sampler = this.samplers.get(manifest.pool);
    assertValid(sampler, "pool");
    const excluded = this.computeExcludedTickets(manifest, this.rules.winsPerPerson);
    assertValid(hashTicketSet(excluded) === manifest.excluded, "excluded");

    const sampleWinners = (randomness: string) =>
      sampler.sampleWinners(hashHex(hash + randomness), manifest.count, excluded);
    let expectedWinners: string[];
    if (manifest.method === "SERVER_SEED") {
      assertValid(manifest.commitment === this.commitment && manifest.commitment === hashHex(manifest.seed), "seed");
      this.setCommitment(manifest.nextCommitment);
      expectedWinners = sampleWinners(manifest.seed);
    } else if (manifest.method === "DRAND") {
      assertValid(manifest.beacon === quicknetPublicKey, "beacon");
      this.isAwaitingRound = !manifest.signature && !manifest.winners;
      if (this.isAwaitingRound) return;
      assertValid(manifest.signature && isSignedByQuicknet(manifest.round, manifest.signature), "signature");
      expectedWinners = sampleWinners(hashHex(manifest.signature));
    } else {
      expectedWinners = manifest.named;
    }

    const holders = new Set(expectedWinners);
    assertValid(
      manifest.winners?.join() === expectedWinners.join() &&
        expectedWinners.length === manifest.count &&
        holders.size === expectedWinners.length,
      "winners",
    );
    assertValid(
      expectedWinners.every((ticket) => sampler.hasTicket(ticket) && !excluded.has(ticket)),
      "winners",
    );
    this.completedDraws.set(manifest.draw, { manifest, holders });
  }
}
