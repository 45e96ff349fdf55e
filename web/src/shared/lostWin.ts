import { selectCatalog } from "./i18n";
import { formatDrawReason } from "./notes";

const t = selectCatalog(
  {
    forfeited: "This prize was forfeited.",
    voided: "The organiser voided this draw, so none of its wins stand.",
    reason: (reason: string) => `Reason: ${reason}`,
  },
  {
    forfeited: "该奖品已作弃奖处理。",
    voided: "主办方已作废本轮抽奖，本轮中奖结果全部无效。",
    reason: (reason) => `原因：${reason}`,
  },
);

/** Tells a winner how and why they lost their seat. */
export const describeLoss = ({ voided, reason }: { voided: boolean; reason: string | null }) =>
  [voided ? t.voided : t.forfeited, reason && t.reason(formatDrawReason(reason) ?? reason)].filter(Boolean).join(" ");
