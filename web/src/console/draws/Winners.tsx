import { Group, Stack } from "@mantine/core";
import { useState } from "react";
import { formatCount, formatInstant } from "../../shared/i18n";
import { formatDrawReason } from "../../shared/notes";
import {
  ExportWinnersDocument,
  ForfeitWinDocument,
  HandOverPrizeDocument,
  NotifyWinnerDocument,
  RedrawWinDocument,
  SetClaimDeadlineDocument,
  WinsDocument,
  type ActivityFragment,
  type ClaimStatus,
  type WinFragment,
} from "../generated";
import { claimStatusLabels } from "../gifts/labels";
import {
  commonLabels,
  DetailText,
  EnumFilter,
  joinParts,
  mutateAndRefetch,
  openConfirmation,
  openDialog,
  PagedTable,
  Panel,
  QrLink,
  SearchInput,
  StatusBadge,
  t,
  type ActionList,
} from "../kit";
import { channelLabels, deliveryStateLabels, formatDeliveryCause } from "../system/labels";
import { createDetailsAction, excludedStatus, getContacts, getGivenRef, ParticipantLink } from "./ParticipantDetails";
import { openDeadlineForm, openExportForm, openForfeitForm, openNotifyForm, openRedrawForm } from "./winnerForms";

/** Formats minutes in the largest unit that divides it. */
function formatDuration(minutes: number) {
  const [hours, days] = [minutes / 60, minutes / 1440];
  if (Number.isInteger(days)) return t(formatCount(days, "day"), `${days} 天`);
  if (Number.isInteger(hours)) return t(formatCount(hours, "hour"), `${hours} 小时`);
  return t(formatCount(minutes, "minute"), `${minutes} 分钟`);
}

export function Winners({ activity }: { activity: ActivityFragment }) {
  const [search, setSearch] = useState("");
  const [status, setStatus] = useState<ClaimStatus | null>(null);
  const isOpen = activity.status !== "CLOSED";
  const minutes = isOpen && activity.claimWithinMinutes;
  return (
    <Panel
      title={t("Winners and claims", "中奖与领奖")}
      description={
        minutes
          ? t(`Winners have ${formatDuration(minutes)} to claim.`, `中奖者须在 ${formatDuration(minutes)}内领取。`)
          : t("Each winner has a private link to claim by.", "每位中奖者都有专属的领奖链接。")
      }
      actions={[
        { label: t("Export", "导出"), requires: ExportWinnersDocument, run: () => openExportForm(activity) },
        isOpen && {
          label: t("Set a claim deadline", "设置领奖期限"),
          requires: SetClaimDeadlineDocument,
          run: () => openDeadlineForm(activity),
        },
      ]}
    >
      <Group gap="xs">
        <SearchInput label={t("Search winners", "搜索中奖者")} onChange={setSearch} />
        <EnumFilter label={commonLabels.status} labels={claimStatusLabels} onChange={setStatus} />
      </Group>
      <PagedTable
        query={WinsDocument}
        variables={{ id: activity.id, search, status }}
        selectConnection={(data) => data.claims}
        isFiltered={!!(search || status)}
        shouldPoll
        emptyText={t("No winners yet. They appear here as they are drawn.", "还没有中奖者，抽出后会显示在这里。")}
        columns={[
          [
            t("Winner", "中奖者"),
            ({ winnerName, winner: { participant, replaces } }) => (
              <DetailText
                detail={joinParts(
                  participant && (joinParts(...Object.values(getContacts(participant))) || getGivenRef(participant)),
                  replaces && t(`replaces ${replaces.name}`, `替补 ${replaces.name}`),
                )}
              >
                <ParticipantLink participant={participant} text={winnerName} />
              </DetailText>
            ),
          ],
          [commonLabels.prize, (win) => <DetailText detail={win.tierName}>{win.prizeName}</DetailText>],
          [
            commonLabels.status,
            (win) => (
              <DetailText detail={formatClaimDetail(win)}>
                <StatusBadge status={claimStatusLabels[win.status]} />{" "}
                {win.winner.participant?.excluded && <StatusBadge status={excludedStatus} />}
              </DetailText>
            ),
          ],
          [t("Told by", "通知情况"), (win) => <NotificationStatuses win={win} />],
        ]}
        actions={(win) => createRowActions(activity, win)}
      />
    </Panel>
  );
}

function formatClaimDetail({ winner, deadline, delivery }: WinFragment) {
  if (deadline) return t(`Until ${formatInstant(deadline)}`, `${formatInstant(deadline)} 截止`);
  return (
    formatDrawReason(winner.reason) ??
    (delivery && joinParts(delivery.recipient, delivery.phone, delivery.address, delivery.note))
  );
}

/** The delivery state of each notification sent to a winner. */
function NotificationStatuses({ win }: { win: WinFragment }) {
  return (
    <Stack gap={2}>
      {win.winner.notifications.map(({ id, channel, occasion, state, ...notification }) => (
        <DetailText key={id} detail={formatDeliveryCause(notification)}>
          {joinParts(channelLabels[channel], occasion === "WIN_VOIDED" && t("Correction", "更正"))}{" "}
          <StatusBadge status={deliveryStateLabels[state]} />
        </DetailText>
      ))}
    </Stack>
  );
}

function createRowActions(activity: ActivityFragment, win: WinFragment): ActionList {
  const detailsAction = !!win.winner.participant && createDetailsAction(win.winner.participant);
  if (win.status === "FORFEITED" || win.status === "VOIDED") return [detailsAction];

  const isHandedOver = win.status === "HANDED_OVER";
  const canFreeSeat = !isHandedOver && activity.status !== "CLOSED";
  const claimLinkLabel = t("Claim link", "领奖链接");
  const undoLabel = t("Undo hand-over", "撤销发放");
  const setHandedOver = (handedOver: boolean) =>
    mutateAndRefetch(HandOverPrizeDocument, { winnerId: win.id, handedOver });
  return [
    !isHandedOver && { label: t("Hand over", "发放"), requires: HandOverPrizeDocument, run: () => setHandedOver(true) },
    detailsAction,
    {
      label: claimLinkLabel,
      requires: null,
      run: () =>
        openDialog(
          { title: win.winnerName, text: t("Whoever has this link can claim the prize.", "持有此链接即可领奖。") },
          () => <QrLink label={claimLinkLabel} url={win.url} />,
        ),
    },
    { label: t("Notify again", "重新通知"), requires: NotifyWinnerDocument, run: () => openNotifyForm(win) },
    isHandedOver &&
      !win.paid && {
        label: undoLabel,
        requires: HandOverPrizeDocument,
        run: () =>
          openConfirmation({
            title: joinParts(undoLabel, win.winnerName),
            text: t("The prize counts as not yet given to them.", "该奖品将恢复为尚未发放。"),
            submitLabel: undoLabel,
            onSubmit: () => setHandedOver(false),
          }),
      },
    canFreeSeat && {
      label: t("Replace", "补抽"),
      danger: true,
      requires: RedrawWinDocument,
      run: () => openRedrawForm(activity, win),
    },
    canFreeSeat && {
      label: t("Forfeit", "弃奖"),
      danger: true,
      requires: ForfeitWinDocument,
      run: () => openForfeitForm(win),
    },
  ];
}
