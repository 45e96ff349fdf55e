import type { ActivityStatus, DrawMethod, TierRowFragment } from "../generated";
import { t, type StatusLabels } from "../kit";

export const activityStatusLabels: StatusLabels<ActivityStatus> = {
  DRAFT: [t("Draft", "草稿"), "pending"],
  RUNNING: [t("Running", "进行中"), "success"],
  COMPLETED: [t("Completed", "已抽完"), "success"],
  CLOSED: [t("Closed", "已结束"), "neutral"],
};

export const methodLabels: Record<DrawMethod, string> = {
  SERVER_SEED: t("Sealed seed", "预先封存的种子"),
  DRAND: t("Public randomness from drand", "drand 公共随机数"),
  MANUAL: t("Chosen by the organiser", "主办方指定"),
};

export const rehearsalLabel = t("Rehearsal", "彩排");
export const bonusLabel = t("Bonus", "全员奖");
export const roundSizeLabel = t("Per round", "每轮人数");
export const publicReasonHint = t("The board and the receipt show it.", "会显示在大屏和凭证中。");

/** Formats the held and total seats of tiers, such as "2 / 5". */
export function formatSeatsHeld(tiers: Pick<TierRowFragment, "held" | "quantity">[]) {
  const sumField = (key: "held" | "quantity") => tiers.reduce((total, tier) => total + tier[key], 0);
  return `${sumField("held")} / ${sumField("quantity")}`;
}
