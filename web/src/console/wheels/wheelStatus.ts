import { formatNumber, language } from "../../shared/i18n";
import { getDateRangeStatus } from "../checkins/dateRangeStatus";
import { UpdateWheelDocument, type WheelRowFragment, type WheelSliceFragment } from "../generated";
import { joinParts, mutateAndRefetch, t, type ActionList, type StatusVariant } from "../kit";

export const wheelLabels = {
  newWheel: t("New wheel", "新建转盘"),
  price: t("Price", "价格"),
  expectedPayout: t("Expected payout", "期望返还"),
  spins: t("Spins", "抽奖次数"),
  slice: t("Slice", "奖项"),
  odds: t("Odds", "概率"),
  remainingStock: t("Stock left", "剩余库存"),
};

/** Formats an expected payout, which is null if it is infinite. */
export const formatPayout = (points: number | null) =>
  (points ?? Infinity).toLocaleString(language, { maximumFractionDigits: 2 });

export function getWheelStatus(wheel: WheelRowFragment, today: string): [string, StatusVariant] {
  if (wheel.archived) return [t("Archived", "已归档"), "neutral"];
  if (wheel.paused) return [t("Paused", "已暂停"), "pending"];
  return getDateRangeStatus(today, wheel.startsOn, wheel.endsOn);
}

/** Returns the actions that pause, resume, archive and restore a wheel. */
export function createStatusActions({ id, paused, archived }: WheelRowFragment): ActionList {
  const createAction = (label: string, change: { paused?: boolean; archived?: boolean }) => ({
    label,
    requires: UpdateWheelDocument,
    run: () => mutateAndRefetch(UpdateWheelDocument, { wheelId: id, ...change }),
  });
  return [
    !archived && createAction(paused ? t("Resume", "恢复") : t("Pause", "暂停"), { paused: !paused }),
    createAction(archived ? t("Restore", "取消归档") : t("Archive", "归档"), { archived: !archived }),
  ];
}

export const describeRemainingStock = ({ remainingStock: total, remainingStockToday: today }: WheelSliceFragment) =>
  joinParts(
    total !== null && t(`${formatNumber(total)} left`, `剩余 ${formatNumber(total)}`),
    today !== null && t(`${formatNumber(today)} left today`, `今日剩余 ${formatNumber(today)}`),
  );
