import { randomUUID } from "node:crypto";
import { expect } from "@playwright/test";
import {
  ActivityResultsDocument,
  AddParticipantsDocument,
  ConfigureJoiningDocument,
  CreateActivityDocument,
  CreateHostKeyDocument,
  CreatePrizeDocument,
  PublishActivityDocument,
  RequestDrawDocument,
  type ConfigureJoiningInput,
  type CreateActivityInput,
} from "./generated";
import type { Server } from "./server";

/** Returns value, or throws if it is null or undefined. */
export function requireValue<Value>(value: Value | null | undefined): Value {
  if (value === null || value === undefined) throw new Error("expected a value, got null or undefined");
  return value;
}

const givenNames = "Amara Bruno Chloé Dmitri Elif Farid Greta Hiro Inés Jonas Kavya Liam Maya Noor Oscar".split(" ");
const familyNames = "Okafor Lindqvist Tanaka Rossi Haddad Novak Silva Murphy Kowalski Iyer".split(" ");

/** Generates `count` distinct names, up to 300. Every third name is Chinese. */
export const generateGuestNames = (count: number) =>
  Array.from({ length: count }, (_, index) => {
    const chineseIndex = Math.floor(index / 3);
    if (index % 3 === 2)
      return `${"王李张刘陈杨黄赵周吴".charAt(chineseIndex % 10)}${"子雨思佳明晓一文若嘉".charAt(chineseIndex / 10)}${"涵轩琪宇欣然诺".charAt(chineseIndex % 7)}`;
    const westernIndex = index - chineseIndex;
    const familyName = familyNames[(westernIndex + Math.floor(westernIndex / 30)) % 10] ?? "";
    return `${givenNames[westernIndex % 15] ?? ""} ${westernIndex < 150 ? "" : "J. "}${familyName}`;
  });

interface ActivityOptions extends Partial<Omit<CreateActivityInput, "tiers">> {
  /** The seat counts of the first, second and third tier. */
  seats: number[];
  names: string[];
  /** The picture IDs of the first, second and third prize. */
  pictureIds?: (string | undefined)[];
}

const prizes = [
  ["First Prize", "A weekend in Kyoto"],
  ["Second Prize", "Noise-cancelling headphones"],
  ["Third Prize", "Coffee for a month"],
] as const;

/** Creates and publishes an activity through the API, and returns its page paths and admin operations. */
export async function createPublishedActivity(
  server: Server,
  { seats, names, pictureIds, ...options }: ActivityOptions,
) {
  const tiers = [];
  for (const [index, quantity] of seats.entries()) {
    const [name, prizeName] = requireValue(prizes[index]);
    const { createPrize } = await server.execute(CreatePrizeDocument, {
      input: { name: prizeName, pictureId: pictureIds?.[index] },
    });
    tiers.push({ name, quantity, prizeId: requireValue(createPrize.prize).id });
  }
  const created = await server.execute(CreateActivityDocument, {
    input: { name: "Year-End Party", tiers, ...options },
  });
  const activity = requireValue(created.createActivity.activity);
  const activityId = activity.id;
  const participants = names.map((name, index) => ({ ref: `E${index + 1}`, name }));
  if (participants.length > 0) await server.execute(AddParticipantsDocument, { activityId, participants });
  const { publishActivity } = await server.execute(PublishActivityDocument, { activityId });
  const hostToken = requireValue((await server.execute(CreateHostKeyDocument, {})).createApiKey.secret);

  async function fetchResults() {
    const { activity: currentActivity, winners } = await server.execute(ActivityResultsDocument, { activityId });
    return {
      draws: requireValue(currentActivity).draws.nodes,
      winners: winners.nodes,
      chainHead: requireValue(currentActivity?.board).chainHead,
    };
  }
  async function requestDraw(tierIndex: number, count?: number) {
    const request = { tierId: requireValue(activity.tiers[tierIndex]).id, idempotencyKey: randomUUID(), count };
    return requireValue((await server.execute(RequestDrawDocument, { input: request })).drawPrize.draw).id;
  }

  return {
    activityId,
    boardPath: `/board/${activity.boardKey}`,
    hostBoardPath: `/board/${activity.boardKey}#token=${hostToken}`,
    remotePath: `/remote/${activityId}#token=${hostToken}`,
    receiptUrl: requireValue(publishActivity.activity?.board).receiptUrl,
    fetchResults,
    requestDraw,
    /** Requests a draw, waits for it to complete, and returns all of the activity's winners. */
    async drawAndWait(tierIndex: number, count?: number) {
      const drawId = await requestDraw(tierIndex, count);
      await expect.poll(async () => (await fetchResults()).draws).toContainEqual({ id: drawId, status: "COMPLETED" });
      return (await fetchResults()).winners;
    },
    /** Enables joining and returns the path of the join page. */
    async openJoining(input: Omit<ConfigureJoiningInput, "activityId"> = {}) {
      const { configureJoining } = await server.execute(ConfigureJoiningDocument, { input: { activityId, ...input } });
      return `/join/${requireValue(configureJoining.activity?.joining).key}`;
    },
  };
}
