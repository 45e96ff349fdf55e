import { Group } from "@mantine/core";
import { Link, useParams } from "wouter";
import { formatInstant, formatNumber } from "../../shared/i18n";
import { activityStatusLabels, formatSeatsHeld } from "../draws/labels";
import {
  EndSeriesDocument,
  PauseSeriesDocument,
  ResumeSeriesDocument,
  SeriesActivitiesDocument,
  SeriesDocument,
  UpdateSeriesDocument,
  type SeriesFragment,
} from "../generated";
import {
  commonLabels,
  DetailText,
  EmptyState,
  joinParts,
  mutateAndRefetch,
  openConfirmation,
  Page,
  PagedTable,
  Panel,
  pollIntervalMs,
  QueryFallback,
  StatusBadge,
  t,
  useUncachedQuery,
} from "../kit";
import { failingStatus, failureTexts, formatCondition, formatPrizes, getSeriesStatus, periodLabels } from "./labels";
import { openEditSeriesForm } from "./seriesForms";

const pauseLabel = t("Pause", "暂停");
const endLabel = t("End the series", "结束定期抽奖");
const openPeriodsHint = t(
  "Periods that are open are still drawn. To cancel one, close its activity.",
  "已开始的各期仍会开奖。如需取消某一期，请结束对应的活动。",
);

export default function Series() {
  const { id } = useParams<{ id: string }>();
  const { data, error } = useUncachedQuery(SeriesDocument, { id }, pollIntervalMs);
  if (data?.drawSeries === null) return <EmptyState>{t("There is no such series.", "定期抽奖不存在。")}</EmptyState>;
  if (data?.drawSeries.id !== id) return <QueryFallback error={error} />;

  const series = data.drawSeries;
  const isEnded = series.status === "ENDED";
  return (
    <Page
      title={series.name}
      description={
        <Group gap="xs">
          <StatusBadge status={getSeriesStatus(series)} />
          {joinParts(periodLabels[series.period], formatCondition(series), formatPrizes(series))}
        </Group>
      }
      actions={[
        series.status === "PAUSED" && {
          label: t("Resume", "恢复"),
          requires: ResumeSeriesDocument,
          run: () => mutateAndRefetch(ResumeSeriesDocument, { seriesId: id }),
        },
        !isEnded && { label: commonLabels.edit, requires: UpdateSeriesDocument, run: () => openEditSeriesForm(series) },
        series.status === "ACTIVE" && {
          label: pauseLabel,
          requires: PauseSeriesDocument,
          run: () => confirmPause(series),
        },
        !isEnded && { label: endLabel, danger: true, requires: EndSeriesDocument, run: () => confirmEnd(series) },
      ]}
    >
      {error && <QueryFallback error={error} />}
      <Panel
        title={t("Periods", "各期")}
        description={t(
          "Each is an activity, with its own board, winners and receipt.",
          "每一期都是一个抽奖活动，有各自的大屏、中奖者和凭证。",
        )}
      >
        <PagedTable
          query={SeriesActivitiesDocument}
          variables={{ id }}
          selectConnection={({ drawSeries }) => drawSeries?.activities}
          shouldPoll
          emptyText={t("No period has opened.", "还没有开始任何一期。")}
          columns={[
            [
              commonLabels.name,
              ({ id, name, seriesPeriod }) => (
                <DetailText detail={seriesPeriod?.failure && failureTexts[seriesPeriod.failure]}>
                  <Link href={`/activities/${id}`}>{name}</Link>
                </DetailText>
              ),
            ],
            [
              commonLabels.status,
              ({ status, seriesPeriod }) => (
                <StatusBadge status={seriesPeriod?.failure ? failingStatus : activityStatusLabels[status]} />
              ),
            ],
            [
              t("Draw time", "开奖时间"),
              ({ seriesPeriod: period }) => period && formatInstant(period.poolFixedAt ?? period.drawAt),
            ],
            [
              t("Qualified", "达标人数"),
              ({ seriesPeriod: period }) => (period?.poolFixedAt ? formatNumber(period.qualifierCount ?? 0) : "–"),
            ],
            [t("Seats won", "已抽名额"), ({ tiers }) => formatSeatsHeld(tiers)],
          ]}
        />
      </Panel>
    </Page>
  );
}

function confirmPause({ id, name }: SeriesFragment) {
  openConfirmation({
    title: t(`Pause ${name}?`, `暂停“${name}”？`),
    text: `${t("No period opens until you resume it.", "恢复前不再开始新的一期。")} ${openPeriodsHint}`,
    submitLabel: pauseLabel,
    danger: false,
    onSubmit: () => mutateAndRefetch(PauseSeriesDocument, { seriesId: id }),
  });
}

function confirmEnd({ id, name }: SeriesFragment) {
  openConfirmation({
    title: t(`End ${name}?`, `结束“${name}”？`),
    text: `${openPeriodsHint} ${commonLabels.irreversible}`,
    submitLabel: endLabel,
    onSubmit: () => mutateAndRefetch(EndSeriesDocument, { seriesId: id }),
  });
}
