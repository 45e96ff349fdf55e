import { formatLedgerNote } from "../../shared/notes";
import type { AwardSourceKind, AwardStatus, ClaimStatus } from "../generated";
import { joinParts, t, type StatusLabels } from "../kit";

export const claimStatusLabels: StatusLabels<ClaimStatus> = {
  UNCLAIMED: [t("Unclaimed", "未领取"), "pending"],
  CLAIMED: [t("Claimed", "已登记"), "success"],
  HANDED_OVER: [t("Handed over", "已发放"), "success"],
  FORFEITED: [t("Forfeited", "已弃奖"), "neutral"],
  VOIDED: [t("Draw voided", "抽奖已作废"), "neutral"],
};

export const awardStatusLabels: StatusLabels<AwardStatus | ClaimStatus> = {
  ...claimStatusLabels,
  PENDING: [t("Waiting for a code", "等待兑换码"), "error"],
  ISSUED: [t("Code issued", "兑换码已发放"), "success"],
  UNRECORDED: [t("Not recorded", "无发放记录"), "neutral"],
  CANCELLED: [t("Cancelled", "已取消"), "neutral"],
};

const sourceLabels: Record<AwardSourceKind, string> = {
  STREAK_REWARD: t("Streak reward", "连签奖励"),
  FULL_MONTH: t("Full month", "全勤奖励"),
  TASK: t("Task", "任务"),
  CAMPAIGN: t("Campaign", "签到活动"),
  DRAW: t("Draw", "抽奖"),
  SHOP: t("Shop", "商城"),
  WHEEL: t("Wheel", "转盘"),
  COHORT: t("Cohort", "人群"),
};

export const formatSource = ({ kind, title }: { kind: AwardSourceKind; title: string }) =>
  joinParts(sourceLabels[kind], formatLedgerNote({ kind, note: title }));
