import { Group, TextInput } from "@mantine/core";
import { useState } from "react";
import { formatInstant } from "../../shared/i18n";
import {
  CreateWebhookDocument,
  DeleteWebhookDocument,
  DeliveriesDocument,
  PingWebhookDocument,
  RedeliverWebhookDocument,
  RotateWebhookSecretDocument,
  UpdateWebhookDocument,
  WebhooksDocument,
  type DeliveryState,
  type WebhookEvent,
  type WebhookFragment,
} from "../generated";
import {
  commonLabels,
  DetailText,
  EmptyState,
  EnumCheckboxes,
  EnumFilter,
  joinParts,
  mutateAndRefetch,
  openConfirmation,
  openForm,
  Page,
  PagedTable,
  Panel,
  pollIntervalMs,
  QueryFallback,
  showRawText,
  showSecret,
  StatusBadge,
  t,
  useUncachedQuery,
} from "../kit";
import { deliveryStateLabels, formatDeliveryCause } from "./labels";

const eventLabels: Record<Exclude<WebhookEvent, "PING">, string> = {
  SIGNED_IN: t("Signed in", "签到"),
  DAY_MADE_UP: t("Day made up", "补签"),
  REWARD_PAID: t("Reward paid", "发放奖励"),
  GIFT_GRANTED: t("Campaign gift", "活动奖励"),
  CAMPAIGN_STEP_REACHED: t("Campaign step reached", "达成活动阶段"),
  AWARD_CREATED: t("Prize given", "获得奖品"),
  AWARD_CODE_ISSUED: t("Waiting prize got its code", "兑换码补发"),
  AWARD_CLAIMED: t("Given prize claimed", "奖励奖品已登记"),
  AWARD_CANCELLED: t("Given prize cancelled", "奖励奖品已取消"),
  POINTS_CHANGED: t("Points changed", "积分变动"),
  POINTS_EXPIRING: t("Points about to expire", "积分即将过期"),
  TASK_COMPLETED: t("Task completed", "完成任务"),
  WHEEL_SPUN: t("Wheel spun", "转盘抽奖"),
  STREAK_AT_RISK: t("Streak at risk", "连签即将中断"),
  STREAK_ENDED: t("Streak ended", "连签中断"),
  ORDER_CREATED: t("Shop order", "商城下单"),
  ORDER_CANCELLED: t("Shop order cancelled", "订单取消"),
  DRAW_COMPLETED: t("Draw completed", "抽奖完成"),
  PRIZE_WON: t("Prize won", "中奖"),
  WIN_CLAIMED: t("Win claimed", "领奖"),
  WIN_FORFEITED: t("Win forfeited or voided", "弃奖或作废"),
};
const getEventLabel = (event: WebhookEvent) => (event === "PING" ? t("Test", "测试") : eventLabels[event]);

const newWebhookLabel = t("New webhook", "新建 Webhook");
const rotateSecretLabel = t("Replace the secret", "更换密钥");
const signingSecretLabel = t("Signing secret", "签名密钥");

export default function Webhooks() {
  const { data, error } = useUncachedQuery(WebhooksDocument, {}, pollIntervalMs);
  return (
    <Page
      title={t("Webhooks", "Webhook")}
      description={t(
        "Signed events for your own systems, in the Standard Webhooks format.",
        "以 Standard Webhooks 格式向你的系统推送带签名的事件。",
      )}
      actions={[{ label: newWebhookLabel, requires: CreateWebhookDocument, run: () => openWebhookForm() }]}
    >
      {(!data || error) && <QueryFallback error={error} />}
      {data?.webhooks.length === 0 && (
        <Panel>
          <EmptyState>
            {t(
              "No webhooks yet. Add an address, and it is told of sign-ins and wins as they happen.",
              "还没有 Webhook。添加地址后，签到、中奖等事件会实时推送过去。",
            )}
          </EmptyState>
        </Panel>
      )}
      {data?.webhooks.map((webhook) => (
        <Webhook key={webhook.id} webhook={webhook} />
      ))}
    </Page>
  );
}

function Webhook({ webhook }: { webhook: WebhookFragment }) {
  const [state, setState] = useState<DeliveryState | null>(null);
  const { id: webhookId, enabled } = webhook;
  return (
    <Panel
      title={webhook.url}
      description={joinParts(webhook.description, ...webhook.events.map(getEventLabel))}
      actions={[
        enabled && {
          label: t("Send a test", "发送测试"),
          requires: PingWebhookDocument,
          run: () => mutateAndRefetch(PingWebhookDocument, { webhookId }),
        },
        {
          label: enabled ? t("Pause", "暂停") : t("Resume", "恢复"),
          requires: UpdateWebhookDocument,
          run: () => mutateAndRefetch(UpdateWebhookDocument, { webhookId, enabled: !enabled }),
        },
        { label: commonLabels.edit, requires: UpdateWebhookDocument, run: () => openWebhookForm(webhook) },
        { label: rotateSecretLabel, requires: RotateWebhookSecretDocument, run: () => confirmRotateSecret(webhook) },
        {
          label: commonLabels.delete,
          danger: true,
          requires: DeleteWebhookDocument,
          run: () => confirmDelete(webhook),
        },
      ]}
    >
      <Group justify="space-between">
        <WebhookStatus {...webhook} />
        <EnumFilter label={commonLabels.status} labels={deliveryStateLabels} onChange={setState} />
      </Group>
      <PagedTable
        query={DeliveriesDocument}
        variables={{ id: webhookId, state }}
        selectConnection={(data) => data.webhook?.deliveries}
        isFiltered={!!state}
        shouldPoll
        emptyText={t(
          "Nothing was sent in the last 30 days. Send a test to try the address.",
          "近 30 天没有推送。可发送测试来检查地址。",
        )}
        columns={[
          [t("Event", "事件"), (delivery) => getEventLabel(delivery.event)],
          [
            commonLabels.status,
            ({ state, responseStatus, ...delivery }) => (
              <DetailText detail={formatDeliveryCause(delivery) || (responseStatus && `HTTP ${responseStatus}`)}>
                <StatusBadge status={deliveryStateLabels[state]} />
              </DetailText>
            ),
          ],
          [t("Attempts", "尝试次数"), (delivery) => delivery.attempts],
          [commonLabels.time, (delivery) => formatInstant(delivery.occurredAt)],
        ]}
        actions={({ id, messageId, body }) => [
          { label: commonLabels.details, requires: null, run: () => showRawText(messageId, body) },
          enabled && {
            label: t("Send again", "重新推送"),
            requires: RedeliverWebhookDocument,
            run: () => mutateAndRefetch(RedeliverWebhookDocument, { deliveryId: id }),
          },
        ]}
      />
    </Panel>
  );
}

function WebhookStatus({ enabled, goneAt }: WebhookFragment) {
  if (enabled) return <StatusBadge status={[t("On", "已启用"), "success"]} />;
  const detail = joinParts(
    goneAt && formatInstant(goneAt),
    t(
      "Pending events are sent when you resume. New ones are not kept.",
      "待发送的事件将在恢复后推送，新事件不会保留。",
    ),
  );
  return (
    <DetailText detail={detail}>
      <StatusBadge
        status={
          goneAt
            ? [t("Stopped: the address answered 410 Gone", "已停用：该地址返回 410 Gone"), "error"]
            : [t("Paused", "已暂停"), "pending"]
        }
      />
    </DetailText>
  );
}

function openWebhookForm(webhook?: WebhookFragment) {
  openForm({
    title: webhook ? commonLabels.edit : newWebhookLabel,
    initialValues: { url: webhook?.url ?? "", description: webhook?.description ?? "", events: webhook?.events ?? [] },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput
          required
          data-autofocus
          inputMode="url"
          placeholder="https://"
          {...getFieldProps("url", t("Address", "地址"))}
        />
        <TextInput {...getFieldProps("description", commonLabels.description)} />
        <EnumCheckboxes required labels={eventLabels} {...getFieldProps("events", t("Events", "事件"))} />
      </>
    ),
    onSubmit: async (values, idempotencyKey, getChanges) => {
      if (webhook) await mutateAndRefetch(UpdateWebhookDocument, { ...getChanges(), webhookId: webhook.id });
      else
        showSecret(
          signingSecretLabel,
          (await mutateAndRefetch(CreateWebhookDocument, { ...values, idempotencyKey })).secret,
        );
    },
  });
}

function confirmRotateSecret({ id }: WebhookFragment) {
  openConfirmation({
    title: rotateSecretLabel,
    text: t(
      "For 24 hours, deliveries are signed with the old secret as well. Then it stops working.",
      "24 小时内推送会同时带有旧密钥的签名，之后旧密钥失效。",
    ),
    submitLabel: rotateSecretLabel,
    onSubmit: async (_values, idempotencyKey) =>
      showSecret(
        signingSecretLabel,
        (await mutateAndRefetch(RotateWebhookSecretDocument, { webhookId: id, idempotencyKey })).secret,
      ),
  });
}

function confirmDelete({ id, url }: WebhookFragment) {
  openConfirmation({
    title: t(`Delete ${url}?`, `删除 ${url}？`),
    text: t(
      "Its log goes too, and whatever was still to be sent. This can't be undone.",
      "推送记录和未发送的事件会一并删除。此操作无法撤销。",
    ),
    submitLabel: commonLabels.delete,
    onSubmit: () => mutateAndRefetch(DeleteWebhookDocument, { webhookId: id }),
  });
}
