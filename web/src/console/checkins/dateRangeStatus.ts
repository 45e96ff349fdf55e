import { t, type StatusVariant } from "../kit";

/** Returns the status of a task or campaign, by comparing today with startsOn and endsOn. */
export function getDateRangeStatus(
  today: string,
  startsOn: string | null,
  endsOn: string | null,
): [string, StatusVariant] {
  if (startsOn && today < startsOn) return [t("Upcoming", "未开始"), "pending"];
  if (endsOn && today > endsOn) return [t("Ended", "已结束"), "neutral"];
  return [t("Running", "进行中"), "success"];
}
