import { formatUserError } from "../../shared/messages";
import type { Channel, DeliveryCauseFragment, DeliveryState } from "../generated";
import { t, type StatusLabels } from "../kit";

export const channelLabels: Record<Channel, string> = {
  EMAIL: t("Email", "邮件"),
  SMS: t("SMS", "短信"),
  INBOX: t("Inbox", "站内信"),
};

export const deliveryStateLabels: StatusLabels<DeliveryState> = {
  PENDING: [t("Pending", "待发送"), "pending"],
  SENT: [t("Sent", "已发送"), "success"],
  SKIPPED: [t("Skipped", "已跳过"), "neutral"],
  FAILED: [t("Failed", "失败"), "error"],
};

/** Returns why a message was skipped or failed, in the page's language if the server gave a cause. */
export const formatDeliveryCause = ({ cause, detail }: { cause?: DeliveryCauseFragment | null; detail: string }) =>
  cause ? formatUserError(cause) : detail;
