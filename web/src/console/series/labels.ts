import { formatCount } from "../../shared/i18n";
import type { DrawSeriesFailure, DrawSeriesStatus, Period, SeriesFragment } from "../generated";
import { t, type StatusLabels } from "../kit";

export const seriesTitle = t("Draw series", "定期抽奖");
export const newSeriesLabel = t("New series", "新建定期抽奖");

const seriesStatusLabels: StatusLabels<DrawSeriesStatus> = {
  ACTIVE: [t("Active", "进行中"), "success"],
  PAUSED: [t("Paused", "已暂停"), "pending"],
  ENDED: [t("Ended", "已结束"), "neutral"],
};

export const failingStatus: StatusLabels<"FAILING">["FAILING"] = [t("Needs attention", "需要处理"), "error"];

export const getSeriesStatus = ({ failing, status }: SeriesFragment) =>
  failing ? failingStatus : seriesStatusLabels[status];

export const failureTexts: Record<DrawSeriesFailure, string> = {
  STEP_FAILED: t(
    "Drawing this period failed, and is being retried. The server's log has the cause.",
    "本期开奖失败，正在重试。原因见服务器日志。",
  ),
  DRAW_FAILED: t(
    "A draw of this period has failed. An admin can retry it under the activity's Draws.",
    "本期有一轮抽奖失败。管理员可在该活动的“抽奖”页重试。",
  ),
  EARLIER_PERIOD_FAILED: t(
    "This period needs the winners of an earlier one, whose draw has failed. It continues once that is fixed.",
    "本期需要先确定往期的中奖者，但往期开奖失败。处理后本期会自动继续。",
  ),
};

export const periodLabels: Record<Period, string> = {
  DAY: t("Every day", "每天"),
  WEEK: t("Every week", "每周"),
  MONTH: t("Every month", "每月"),
};

export const formatCondition = ({ minDays }: SeriesFragment) =>
  t(`Sign in on ${formatCount(minDays, "day")}`, `签到满 ${minDays} 天`);

export const formatPrizes = ({ tiers }: SeriesFragment) =>
  tiers.map(({ quantity, prize }) => `${quantity} × ${prize.name}`).join(t(", ", "、"));
