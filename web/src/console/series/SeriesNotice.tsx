import { Alert } from "@mantine/core";
import { Link } from "wouter";
import { formatInstant } from "../../shared/i18n";
import type { SeriesPeriodFragment } from "../generated";
import { t } from "../kit";
import { failureTexts } from "./labels";

function describeNextStep({ failure, closesAt, poolFixedAt, drawAt }: SeriesPeriodFragment) {
  if (failure) return failureTexts[failure];
  if (closesAt) {
    return t(
      `Every winner has claimed. A win can be forfeited and drawn again until the activity closes on ${formatInstant(closesAt)}.`,
      `所有中奖者均已领奖。活动将于 ${formatInstant(closesAt)} 结束，此前仍可取消中奖资格并重抽。`,
    );
  }
  if (poolFixedAt) return t("A seat that becomes free is drawn again.", "空出的名额会自动重抽。");
  const time = formatInstant(drawAt);
  return t(
    `Those who qualify are added and drawn on ${time}. A draw before that leaves them out.`,
    `达标会员将于 ${time} 自动加入并开奖。在此之前手动抽奖不会包含他们。`,
  );
}

/** Says what a series will do with the open activity of period. */
export const SeriesNotice = ({ period }: { period: SeriesPeriodFragment }) => (
  <Alert role="status" color={period.failure ? "red" : undefined} py="xs">
    <Link href={`/series/${period.series.id}`}>{period.series.name}</Link>
    {t(": ", "：")}
    {describeNextStep(period)}
  </Alert>
);
