import { Checkbox, Code } from "@mantine/core";
import { useState } from "react";
import { Link } from "wouter";
import { formatInstant, formatNumber } from "../../shared/i18n";
import { formatUserError } from "../../shared/messages";
import {
  DeadLettersDocument,
  DiscardDeadLetterDocument,
  ReplayableIdsDocument,
  ReplayDeadLetterDocument,
  ReplayDeadLettersDocument,
  type DeadLetterSubjectFragment,
  type ReplayableIdsQuery,
} from "../generated";
import {
  commonLabels,
  DetailText,
  fetchQuery,
  joinParts,
  mutateAndRefetch,
  notifySuccess,
  openConfirmation,
  Page,
  PagedTable,
  Panel,
  showRawText,
  t,
} from "../kit";
import { MemberLink } from "../checkins/memberColumns";
import { channelLabels } from "./labels";

const discardLabel = t("Discard", "丢弃");
const replayAllLabel = t("Replay all", "全部重放");

const jobLabels: Partial<Record<string, string>> = {
  draw: t("Draw", "抽奖"),
  webhook: "Webhook",
  win: t("Win", "中奖通知"),
  win_voided: t("Correction", "更正通知"),
  streak_reminder: t("Streak reminder", "连签提醒"),
  journal: t("Event processing", "事件处理"),
};

/** Words a job's kind, such as `draw` or `win.email`. */
function formatJobKind(kind: string | null) {
  if (!kind) return t("Unreadable", "无法解析");
  const [job = "", channel] = kind.split(".");
  const channelLabel = Object.entries(channelLabels).find(([name]) => name.toLowerCase() === channel)?.[1];
  return jobLabels[job] ? joinParts(jobLabels[job], channelLabel ?? channel) : kind;
}

function SubjectLink({ activityId, activityName, winnerName, webhookUrl, memberId }: DeadLetterSubjectFragment) {
  if (activityId) {
    return (
      <DetailText detail={winnerName && activityName}>
        <Link href={`/activities/${activityId}/${winnerName ? "winners" : "draws"}`}>{winnerName ?? activityName}</Link>
      </DetailText>
    );
  }
  if (webhookUrl) return <Link href="/webhooks">{webhookUrl}</Link>;
  return memberId && <MemberLink id={memberId} displayName={null} />;
}

export default function DeadLetters() {
  const [includeReplayed, setIncludeReplayed] = useState(false);
  return (
    <Page
      title={t("Dead letters", "死信")}
      description={t(
        "Draws and messages that failed for good. Mend the cause, then replay them.",
        "最终失败的抽奖和消息。排除原因后可重放。",
      )}
      actions={[{ label: replayAllLabel, requires: ReplayDeadLettersDocument, run: confirmReplayAll }]}
    >
      <Panel>
        <Checkbox
          label={t("Show those that were replayed", "显示已重放的")}
          checked={includeReplayed}
          onChange={(event) => setIncludeReplayed(event.currentTarget.checked)}
        />
        <PagedTable
          query={DeadLettersDocument}
          variables={{ includeReplayed }}
          selectConnection={(data) => data.deadLetters}
          shouldPoll
          emptyText={t("Nothing has failed, so there is nothing to do here.", "没有失败的任务，无需处理。")}
          columns={[
            [t("Job", "任务"), ({ kind }) => formatJobKind(kind)],
            [t("About", "对象"), ({ subject }) => subject && <SubjectLink {...subject} />],
            [
              t("Last error", "失败原因"),
              ({ cause, reason }) =>
                cause ? (
                  formatUserError(cause)
                ) : (
                  <>
                    {t("An unexpected error:", "意外错误：")} <Code>{reason}</Code>
                  </>
                ),
            ],
            [t("Attempts", "尝试次数"), (deadLetter) => deadLetter.attempts],
            [
              commonLabels.time,
              ({ failedAt, replayedAt }) => (
                <DetailText detail={replayedAt && joinParts(t("Replayed", "已重放"), formatInstant(replayedAt))}>
                  {formatInstant(failedAt)}
                </DetailText>
              ),
            ],
          ]}
          actions={({ id, replayable, reason, payload, origin }) => [
            replayable && {
              label: t("Replay", "重放"),
              requires: ReplayDeadLetterDocument,
              run: () => replayDeadLetter(id),
            },
            {
              label: commonLabels.details,
              requires: null,
              run: () => showRawText(commonLabels.details, `${reason}\n\n${payload}`, origin),
            },
            { label: discardLabel, danger: true, requires: DiscardDeadLetterDocument, run: () => confirmDiscard(id) },
          ]}
        />
      </Panel>
    </Page>
  );
}

async function replayDeadLetter(deadLetterId: string) {
  const { queued } = await mutateAndRefetch(ReplayDeadLetterDocument, { deadLetterId });
  notifySuccess(
    queued
      ? t("It is queued again.", "已重新排队。")
      : t(
          "Nothing was queued: it has since been done, replaced or cancelled.",
          "未重新排队：该任务已完成、被取代或已取消。",
        ),
  );
}

function confirmReplayAll() {
  openConfirmation({
    title: replayAllLabel,
    text: t(
      "Every failed draw runs again, and every failed message is sent again.",
      "将重新执行所有失败的抽奖，并重新发送所有失败的消息。",
    ),
    submitLabel: replayAllLabel,
    danger: false,
    onSubmit: replayAll,
  });
}

/** Pages from newest to oldest, so that a job that fails again is not replayed a second time. */
async function replayAll() {
  let [queuedCount, obsoleteCount, refusedCount] = [0, 0, 0];
  let after: string | null = null;
  do {
    const { deadLetters }: ReplayableIdsQuery = await fetchQuery(ReplayableIdsDocument, { after });
    const counts = await mutateAndRefetch(ReplayDeadLettersDocument, {
      deadLetterIds: deadLetters.nodes.map(({ id }) => id),
    });
    queuedCount += counts.queuedCount;
    obsoleteCount += counts.obsoleteCount;
    refusedCount += counts.refusedCount;
    after = deadLetters.pageInfo.hasNextPage ? deadLetters.pageInfo.endCursor : null;
  } while (after);
  const [queued, obsolete, refused] = [
    formatNumber(queuedCount),
    formatNumber(obsoleteCount),
    formatNumber(refusedCount),
  ];
  notifySuccess(
    joinParts(
      t(`${queued} queued again`, `${queued} 条已重新排队`),
      obsoleteCount > 0 && t(`${obsolete} had nothing left to do`, `${obsolete} 条已无需处理`),
      refusedCount > 0 &&
        t(`${refused} still can't run; replay one to see why`, `${refused} 条仍无法执行，单独重放可查看原因`),
    ),
  );
}

function confirmDiscard(deadLetterId: string) {
  openConfirmation({
    title: t("Discard this dead letter?", "丢弃这条死信？"),
    text: t(
      "It can never be replayed, and its draw or message stays failed.",
      "丢弃后无法重放，对应的抽奖或消息保持失败状态。",
    ),
    submitLabel: discardLabel,
    onSubmit: () => mutateAndRefetch(DiscardDeadLetterDocument, { deadLetterId }),
  });
}
