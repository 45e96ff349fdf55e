import { Progress } from "@mantine/core";
import { formatInstant, formatNumber } from "../../shared/i18n";
import {
  CancelCohortGiftDocument,
  CohortGiftsDocument,
  CohortGiftSkipsDocument,
  type CohortGiftRowFragment,
  type CohortGiftSkipReason,
  type CohortGiftStatus,
} from "../generated";
import { formatGift } from "../gifts/GiftEditor";
import {
  commonLabels,
  DetailText,
  joinParts,
  mutateAndRefetch,
  openConfirmation,
  openDialog,
  PagedTable,
  Panel,
  StatusBadge,
  t,
  type StatusLabels,
} from "../kit";
import { MemberLink } from "./memberColumns";

const statusLabels: StatusLabels<CohortGiftStatus> = {
  RUNNING: [t("Giving", "发放中"), "pending"],
  COMPLETED: [t("Done", "已完成"), "success"],
  CANCELLED: [t("Stopped", "已停止"), "neutral"],
};

const reasonLabels: Record<CohortGiftSkipReason, string> = {
  SUSPENDED: t("Suspended", "已停用"),
  ERASED: t("Erased", "已抹除"),
  FREEZE_LIMIT_REACHED: t("Freezes at the maximum", "保签卡已达上限"),
  POINTS_OVERFLOW: t("Points at the maximum", "积分已达上限"),
};

const skipsLabel = t("Who was skipped", "跳过名单");
const stopLabel = t("Stop", "停止");

/** The gifts that were given to cohorts, with their progress. */
export function CohortGifts() {
  return (
    <Panel title={t("Gifts to cohorts", "人群奖励")}>
      <PagedTable
        query={CohortGiftsDocument}
        variables={{}}
        shouldPoll
        selectConnection={(data) => data.cohortGifts}
        emptyText={t("No cohort has been given a gift yet.", "还没有向人群发放过奖励。")}
        columns={[
          [commonLabels.title, (job) => <DetailText detail={formatInstant(job.createdAt)}>{job.title}</DetailText>],
          [t("Gift", "奖励"), (job) => formatGift(job.gift)],
          [t("Given to", "已发放"), (job) => <JobProgress job={job} />],
          [commonLabels.status, (job) => <StatusBadge status={statusLabels[job.status]} />],
        ]}
        actions={(job) => [
          job.status === "RUNNING" && {
            label: stopLabel,
            danger: true,
            requires: CancelCohortGiftDocument,
            run: () => confirmStop(job),
          },
          job.skippedCount + job.partialCount > 0 && {
            label: skipsLabel,
            requires: CohortGiftSkipsDocument,
            run: () => showSkips(job),
          },
        ]}
      />
    </Panel>
  );
}

function JobProgress({ job }: { job: CohortGiftRowFragment }) {
  const [given, total] = [formatNumber(job.givenCount), formatNumber(job.memberCount)];
  const [partial, skipped] = [formatNumber(job.partialCount), formatNumber(job.skippedCount)];
  return (
    <DetailText
      detail={joinParts(
        job.partialCount > 0 && t(`${partial} in part`, `${partial} 位部分获得`),
        job.skippedCount > 0 && t(`${skipped} skipped`, `跳过 ${skipped} 位`),
      )}
    >
      {t(`${given} of ${total}`, `${given} / ${total}`)}
      {job.status === "RUNNING" && (
        <Progress aria-label={job.title} value={(100 * (job.givenCount + job.skippedCount)) / job.memberCount} />
      )}
    </DetailText>
  );
}

function showSkips({ id, title }: CohortGiftRowFragment) {
  openDialog({ title }, () => (
    <PagedTable
      query={CohortGiftSkipsDocument}
      variables={{ id }}
      selectConnection={(data) => data.cohortGift?.skips}
      emptyText={t("Nobody was skipped.", "没有人被跳过。")}
      columns={[
        [t("Member", "会员"), ({ member }) => (member ? <MemberLink {...member} /> : "—")],
        [commonLabels.reason, ({ reason }) => reasonLabels[reason]],
        [t("Received", "获得"), ({ partial }) => (partial ? t("The rest", "其余部分") : t("Nothing", "无"))],
      ]}
    />
  ));
}

function confirmStop({ id, title }: CohortGiftRowFragment) {
  openConfirmation({
    title: t(`Stop giving ${title}?`, `停止发放“${title}”？`),
    text: t(
      "Those who have it keep it, and nobody else gets it. It can't be resumed.",
      "已发放的保留，其余会员不再获得。停止后无法继续。",
    ),
    submitLabel: stopLabel,
    onSubmit: () => mutateAndRefetch(CancelCohortGiftDocument, { cohortGiftId: id }),
  });
}
