import { Checkbox, NativeSelect, TextInput } from "@mantine/core";
import {
  ExportWinnersDocument,
  ForfeitWinDocument,
  NotifyWinnerDocument,
  ParticipantChoicesDocument,
  RedrawWinDocument,
  SetClaimDeadlineDocument,
  type ActivityFragment,
  type Channel,
  type SpreadsheetFormat,
  type WinFragment,
} from "../generated";
import {
  commonLabels,
  downloadExport,
  emptyToNull,
  fetchQuery,
  IntegerInput,
  mutateAndRefetch,
  notifySuccess,
  openForm,
  Picker,
  t,
  toIntegerInputValue,
  toSelectOptions,
} from "../kit";
import { channelLabels, formatDeliveryCause } from "../system/labels";
import { publicReasonHint } from "./labels";

const formatLabels: Record<SpreadsheetFormat, string> = { XLSX: "Excel (xlsx)", CSV: "CSV" };
const defaultFormat: SpreadsheetFormat = "XLSX";
const defaultChannel: Channel = "EMAIL";
const defaultReason = t("Absent", "不在现场");

export function openExportForm({ id }: ActivityFragment) {
  openForm({
    title: t("Export the winners", "导出中奖名单"),
    text: t("With their contacts, roster columns and delivery details.", "包含联系方式、名单中的各列和收件信息。"),
    initialValues: { format: defaultFormat, includeForfeited: false },
    renderFields: ({ getFieldProps }) => (
      <>
        <NativeSelect
          data-autofocus
          data={toSelectOptions(formatLabels)}
          {...getFieldProps("format", t("Format", "格式"))}
        />
        <Checkbox
          {...getFieldProps("includeForfeited", t("Include those who lost their seat", "包含已失去名额的人"))}
        />
      </>
    ),
    submitLabel: t("Download", "下载"),
    onSubmit: async (values) => {
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
      downloadExport((await fetchQuery(ExportWinnersDocument, { ...values, id, timeZone })).exportWinners);
    },
  });
}

export function openDeadlineForm({ id, claimWithinMinutes }: ActivityFragment) {
  openForm({
    title: t("Claim deadline", "领奖期限"),
    text: t(
      "A winner who has not claimed in time forfeits the seat for good. For those who have won already, the time counts from now. It starts only once their mail or SMS has been sent.",
      "逾期未领取将自动弃奖，且无法恢复。已中奖的人从现在起计时。邮件或短信发出后才开始计时。",
    ),
    initialValues: { claimWithinMinutes: toIntegerInputValue(claimWithinMinutes) },
    renderFields: ({ getFieldProps }) => (
      <IntegerInput
        data-autofocus
        min={1}
        {...getFieldProps(
          "claimWithinMinutes",
          t("Minutes to claim in", "领奖时限（分钟）"),
          t("A day has 1,440. Leave it empty for no deadline.", "一天为 1440 分钟。留空则不限时。"),
        )}
      />
    ),
    onSubmit: async (_values, _key, getChanges) => {
      const minutes = getChanges().claimWithinMinutes;
      if (minutes === undefined) return;
      await mutateAndRefetch(SetClaimDeadlineDocument, { activityId: id, claimWithinMinutes: emptyToNull(minutes) });
    },
  });
}

export function openNotifyForm({ id, winnerName, winner }: WinFragment) {
  openForm({
    title: t(`Notify ${winnerName} again`, `重新通知 ${winnerName}`),
    text: t("It is really sent, even from a rehearsal or a sandbox.", "即使在彩排或沙盒中也会真实发送。"),
    initialValues: { channel: defaultChannel },
    renderFields: ({ getFieldProps, values }) => {
      const lastNotification = winner.notifications.find(({ channel }) => channel === values.channel);
      return (
        <NativeSelect
          data-autofocus
          data={toSelectOptions(channelLabels)}
          {...getFieldProps("channel", t("Channel", "渠道"), lastNotification && formatDeliveryCause(lastNotification))}
        />
      );
    },
    submitLabel: t("Send", "发送"),
    onSubmit: async ({ channel }, idempotencyKey) => {
      await mutateAndRefetch(NotifyWinnerDocument, { winnerId: id, channel, idempotencyKey });
      notifySuccess(t("The message is on its way.", "通知正在发送。"));
    },
  });
}

export function openRedrawForm({ id: activityId, method }: ActivityFragment, { id, winnerName }: WinFragment) {
  openForm({
    title: t(`Replace ${winnerName}?`, `取消 ${winnerName} 的名额并补抽？`),
    text: t(
      "They lose their seat, and it is drawn again at once. This can't be undone.",
      "此人将失去名额，并立即补抽一人。此操作无法撤销。",
    ),
    initialValues: { reason: defaultReason, participantId: null as string | null },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("reason", commonLabels.reason, publicReasonHint)} />
        {method === "MANUAL" && (
          <Picker
            required
            query={ParticipantChoicesDocument}
            variables={{ activityId }}
            {...getFieldProps("participantId", t("Replacement", "替补人选"))}
          />
        )}
      </>
    ),
    submitLabel: t("Replace", "补抽"),
    danger: true,
    onSubmit: (values, idempotencyKey) =>
      mutateAndRefetch(RedrawWinDocument, { ...values, winnerId: id, idempotencyKey }),
  });
}

export function openForfeitForm({ id, winnerName }: WinFragment) {
  openForm({
    title: t(`Forfeit the win of ${winnerName}?`, `将 ${winnerName} 记为弃奖？`),
    text: t(
      "Their seat becomes free for a later draw. This can't be undone.",
      "其名额将空出，可稍后再抽。此操作无法撤销。",
    ),
    initialValues: { reason: defaultReason, keepEligible: false },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("reason", commonLabels.reason, publicReasonHint)} />
        <Checkbox {...getFieldProps("keepEligible", t("They can be drawn again", "此人仍可再次被抽中"))} />
      </>
    ),
    submitLabel: t("Forfeit", "弃奖"),
    danger: true,
    onSubmit: (values) => mutateAndRefetch(ForfeitWinDocument, { ...values, winnerId: id }),
  });
}
