import type { BoardFragment, DrawResultFragment, TierFragment } from "./generated";
import { countShownWinners, type Reveal } from "./useRevealQueue";

/** The content of the board's main area. */
export type Scene =
  | { kind: "lobby" }
  | { kind: "overview" }
  | { kind: "upNext"; tier: TierFragment; count: number }
  | { kind: "rolling"; tier: TierFragment; count: number; isLeadIn?: boolean }
  | { kind: "result"; tier: TierFragment; draw: DrawResultFragment; shownCount: number; isRevealing: boolean };

/** Returns the first pending draw that is not SCHEDULED, which is the next to complete. */
export const findActiveDraw = (board: BoardFragment) => board.pendingDraws.find(({ status }) => status !== "SCHEDULED");

/** Derives the scene from board. Except for reveal it depends only on server state, so all boards agree. */
export function selectScene(board: BoardFragment, reveal: Reveal | undefined): Scene {
  const { stage, lastDraw } = board;
  const activeDraw = findActiveDraw(board);
  const tierId = (reveal?.draw ?? activeDraw ?? stage).tier?.id;
  const tier = board.tiers.find(({ id }) => id === tierId);
  if (!tier) return { kind: board.tiers.some(({ held }) => held > 0) ? "overview" : "lobby" };

  if (reveal?.step === 0) return { kind: "rolling", tier, count: reveal.draw.winners.length, isLeadIn: true };
  if (reveal) {
    const draw = lastDraw?.id === reveal.draw.id ? lastDraw : reveal.draw;
    return { kind: "result", tier, draw, shownCount: countShownWinners(reveal), isRevealing: true };
  }
  if (activeDraw) return { kind: activeDraw.status === "FAILED" ? "upNext" : "rolling", tier, count: activeDraw.count };
  const count = Math.min(stage.count ?? tier.remaining, tier.remaining);
  if (stage.rolling) return { kind: "rolling", tier, count };
  if (lastDraw?.tier.id === tier.id)
    return { kind: "result", tier, draw: lastDraw, shownCount: lastDraw.winners.length, isRevealing: false };
  return tier.held === tier.quantity ? { kind: "overview" } : { kind: "upNext", tier, count };
}
