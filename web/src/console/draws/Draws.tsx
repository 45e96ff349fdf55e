import { Anchor, Group, NativeSelect, TextInput } from "@mantine/core";
import { formatInstant, formatNumber } from "../../shared/i18n";
import { formatDrawReason } from "../../shared/notes";
import { withBasePath } from "../../shared/pageConfig";
import {
  CancelDrawDocument,
  DrawPrizeDocument,
  DrawsDocument,
  ParticipantChoicesDocument,
  RetryDrawDocument,
  VoidDrawDocument,
  type ActivityFragment,
  type DrawFragment,
  type DrawStatus,
} from "../generated";
import {
  commonLabels,
  DetailText,
  emptyToNull,
  IntegerInput,
  MultiPicker,
  mutateAndRefetch,
  openConfirmation,
  openForm,
  PagedTable,
  Panel,
  StatusBadge,
  t,
  toInstant,
  toIntegerInputValue,
  type StatusLabels,
} from "../kit";
import { publicReasonHint } from "./labels";
import { poolSourceDefaults, PoolSourceFields, toPoolSourceInput } from "./PoolSourceFields";

const statusLabels: StatusLabels<DrawStatus> = {
  SCHEDULED: [t("Scheduled", "已定时"), "pending"],
  QUEUED: [t("Queued", "排队中"), "pending"],
  COMMITTED: [t("Waiting for drand", "等待 drand"), "pending"],
  COMPLETED: [t("Completed", "已完成"), "success"],
  FAILED: [t("Stuck", "卡住了"), "error"],
  CANCELLED: [t("Cancelled", "已取消"), "neutral"],
  VOIDED: [t("Voided", "已作废"), "neutral"],
};

const newDrawLabel = t("Draw or schedule", "抽奖或定时");
const cancelDrawLabel = t("Cancel the draw", "取消抽奖");
const voidDrawLabel = t("Void", "作废");

export function Draws({ activity }: { activity: ActivityFragment }) {
  const { board, status, tiers } = activity;
  return (
    <>
      <Panel
        title={t("Draws", "抽奖记录")}
        description={t(
          "On stage, the host's remote rolls the names first. Every board follows either way.",
          "现场建议用主持人遥控器，可先滚动名字。无论在哪里抽，大屏都会同步。",
        )}
        actions={[
          status === "RUNNING" &&
            tiers.some(({ remaining }) => remaining > 0) && {
              label: newDrawLabel,
              requires: DrawPrizeDocument,
              run: () => openDrawForm(activity),
            },
        ]}
      >
        <PagedTable
          query={DrawsDocument}
          variables={{ id: activity.id }}
          selectConnection={(data) => data.activity?.draws}
          shouldPoll
          emptyText={
            board
              ? t(
                  "Nothing has been drawn. Draw from here, or pair the host's phone under Board.",
                  "还没有抽奖。可在此抽奖，或在“大屏”中连接主持人手机。",
                )
              : t("Publish the activity to start drawing.", "发布活动后即可抽奖。")
          }
          columns={[
            [commonLabels.tier, (draw) => draw.tier.name],
            [t("Seats", "名额"), (draw) => formatNumber(draw.count)],
            [
              t("Pool", "奖池人数"),
              ({ poolSize, hasPoolSource, status }) =>
                poolSize === null
                  ? hasPoolSource && status !== "CANCELLED" && t("Added at draw time", "开奖时添加")
                  : formatNumber(poolSize),
            ],
            [
              commonLabels.status,
              (draw) => (
                <DetailText detail={formatDrawReason(draw.reason)}>
                  <StatusBadge status={statusLabels[draw.status]} />
                </DetailText>
              ),
            ],
            [commonLabels.time, (draw) => formatInstant(draw.completedAt ?? draw.scheduledFor ?? draw.requestedAt)],
          ]}
          actions={(draw) => [
            draw.status === "FAILED" && {
              label: t("Retry", "重试"),
              requires: RetryDrawDocument,
              run: () => mutateAndRefetch(RetryDrawDocument, { drawId: draw.id }),
            },
            ["SCHEDULED", "QUEUED", "FAILED"].includes(draw.status) && {
              label: cancelDrawLabel,
              danger: true,
              requires: CancelDrawDocument,
              run: () => confirmCancel(draw),
            },
            draw.status === "COMPLETED" &&
              status !== "CLOSED" && {
                label: voidDrawLabel,
                danger: true,
                requires: VoidDrawDocument,
                run: () => openVoidForm(draw),
              },
          ]}
        />
      </Panel>
      {board && (
        <Panel
          title={t("Receipt", "抽奖凭证")}
          description={t(
            "It lets anybody run every draw again and check the result. It holds tickets, not names.",
            "任何人都可凭它重演每次抽奖并核对结果。其中只有票号，没有姓名。",
          )}
        >
          <Group>
            <Anchor href={new URL(board.receiptUrl).pathname} download size="sm">
              {t("Download the receipt", "下载凭证")}
            </Anchor>
            <Anchor href={withBasePath("/verify")} target="_blank" size="sm">
              {t("Open the verifier", "打开验证页")}
            </Anchor>
          </Group>
        </Panel>
      )}
    </>
  );
}

/** Describes how many seats a draw of tier fills if it gives no count. */
function describeDefaultCount(tier: ActivityFragment["tiers"][number] | undefined) {
  if (!tier?.roundSize || tier.roundSize >= tier.remaining) return t("All that are left", "全部剩余名额");
  return t(`One round of ${tier.roundSize}`, `一轮 ${tier.roundSize} 名`);
}

function openDrawForm({ id, method, tiers }: ActivityFragment) {
  const availableTiers = tiers.filter(({ remaining }) => remaining > 0);
  openForm({
    title: newDrawLabel,
    text: t("The result goes on the public record.", "抽奖结果会写入公开记录。"),
    initialValues: {
      tierId: availableTiers[0]?.id ?? "",
      count: toIntegerInputValue(),
      scheduledFor: "",
      participantIds: [] as string[],
      ...poolSourceDefaults,
    },
    renderFields: ({ getFieldProps, values }) => (
      <>
        <NativeSelect
          data-autofocus
          data={availableTiers.map(({ id, name, remaining }) => ({
            value: id,
            label: t(`${name} (${remaining} left)`, `${name}（剩 ${remaining} 个）`),
          }))}
          {...getFieldProps("tierId", commonLabels.tier)}
        />
        {method === "MANUAL" ? (
          <MultiPicker
            required
            query={ParticipantChoicesDocument}
            variables={{ activityId: id }}
            {...getFieldProps("participantIds", t("Winners", "中奖者"))}
          />
        ) : (
          <>
            <IntegerInput
              min={1}
              placeholder={describeDefaultCount(tiers.find((tier) => tier.id === values.tierId))}
              {...getFieldProps("count", t("Seats", "名额"))}
            />
            <TextInput
              type="datetime-local"
              {...getFieldProps(
                "scheduledFor",
                t("Draw at", "定时抽奖"),
                t("Leave it empty to draw now.", "留空则立即抽奖。"),
              )}
            />
            {values.scheduledFor && <PoolSourceFields getFieldProps={getFieldProps} values={values} />}
          </>
        )}
      </>
    ),
    submitLabel: t("Draw", "抽奖"),
    onSubmit: ({ tierId, count, scheduledFor, participantIds, ...poolSource }, idempotencyKey) =>
      mutateAndRefetch(DrawPrizeDocument, {
        tierId,
        idempotencyKey,
        ...(method === "MANUAL"
          ? { participantIds }
          : {
              count: emptyToNull(count),
              scheduledFor: toInstant(scheduledFor),
              poolSource: scheduledFor ? toPoolSourceInput(poolSource) : null,
            }),
      }),
  });
}

function confirmCancel({ id, tier }: DrawFragment) {
  openConfirmation({
    title: t(`Cancel the draw for ${tier.name}?`, `取消“${tier.name}”的这次抽奖？`),
    text: t("Nobody has been picked yet. Its seats become free again.", "尚未抽出任何人，名额将被释放。"),
    submitLabel: cancelDrawLabel,
    onSubmit: () => mutateAndRefetch(CancelDrawDocument, { drawId: id }),
  });
}

function openVoidForm({ id, tier }: DrawFragment) {
  openForm({
    title: t(`Void the draw for ${tier.name}?`, `作废“${tier.name}”的这次抽奖？`),
    text: t(
      "All its winners lose their seats and return to the pool. This can't be undone.",
      "本次的所有中奖者将失去名额并回到奖池。此操作无法撤销。",
    ),
    initialValues: { reason: "" },
    renderFields: ({ getFieldProps }) => (
      <TextInput required data-autofocus {...getFieldProps("reason", commonLabels.reason, publicReasonHint)} />
    ),
    submitLabel: voidDrawLabel,
    danger: true,
    onSubmit: ({ reason }) => mutateAndRefetch(VoidDrawDocument, { drawId: id, reason }),
  });
}
