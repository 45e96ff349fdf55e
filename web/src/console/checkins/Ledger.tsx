import { Group } from "@mantine/core";
import { useState } from "react";
import { formatDate, formatInstant, formatNumber, language } from "../../shared/i18n";
import { describeLedgerAmounts, describePendingPoints } from "../../shared/ledger";
import { formatLedgerNote } from "../../shared/notes";
import {
  AdjustPointsDocument,
  GrantPointsDocument,
  LedgerDocument,
  RefundPointsDocument,
  ReversePointsDocument,
  type LedgerKind,
  type LedgerRowFragment,
  type MemberProfileFragment,
} from "../generated";
import { commonLabels, DetailText, EnumFilter, joinParts, PagedTable, Panel, t, type Column } from "../kit";
import { openAdjustPointsForm, openGrantPointsForm, openRefundForm, openReversalForm } from "./ledgerForms";

export const ledgerKindLabels: Record<LedgerKind, string> = {
  SIGN_IN: t("Sign-in", "签到"),
  STREAK_REWARD: t("Streak reward", "连签奖励"),
  FULL_MONTH_REWARD: t("Full month", "全勤奖励"),
  RETROACTIVE_SIGN_IN: t("Make-up", "补签"),
  FREEZE_PURCHASE: t("Freeze bought", "兑换保签卡"),
  DRAW_PRIZE: t("Draw prize", "抽奖奖品"),
  CAMPAIGN_GIFT: t("Campaign gift", "活动奖励"),
  COHORT_GIFT: t("Gift to a cohort", "人群奖励"),
  DAILY_TASK: t("Daily task", "每日任务"),
  ONE_OFF_TASK: t("One-off task", "一次性任务"),
  ADJUSTMENT: t("Adjustment", "调整"),
  OPENING_BALANCE: t("Opening balance", "期初积分"),
  GRANT: t("Grant", "发放"),
  PENDING_GRANT: t("Pending grant", "待生效发放"),
  PENDING_RELEASE: t("Became available", "积分生效"),
  REVERSAL: t("Reversal", "撤回"),
  SPEND: t("Spend", "消费"),
  REFUND: t("Refund", "退还"),
  DRAW_ENTRY: t("Draw entry", "兑换抽奖机会"),
  DRAW_ENTRY_REFUND: t("Draw entry refund", "抽奖积分退还"),
  WHEEL_SPIN: t("Wheel spin", "转盘抽奖"),
  WHEEL_PAYOUT: t("Won on the wheel", "转盘奖励"),
  FREE_SPIN_REWARD: t("Won with a free spin", "免费转盘奖励"),
  ERASURE: t("Member erased", "会员已抹除"),
  SHOP_ORDER: t("Shop order", "商城兑换"),
  SHOP_REFUND: t("Shop refund", "兑换退还"),
  SHOP_GIFT: t("Shop gift", "商品奖励"),
  EXPIRY: t("Expiry", "过期"),
  CORRECTION: t("Clock correction", "时钟更正"),
};

/** Describes the points that will expire next, and those that are pending. */
function describeUpcomingChanges({ nextExpiry, pendingPoints }: MemberProfileFragment) {
  const sentences = describePendingPoints(pendingPoints);
  if (nextExpiry) {
    const [amount, date] = [formatNumber(nextExpiry.amount), formatDate(nextExpiry.expiresOn)];
    sentences.push(t(`${amount} will lapse after ${date}.`, `${amount} 积分将在 ${date} 之后过期。`));
  }
  return sentences.join(" ");
}

/** The kinds that can add points which do not count as earned. */
const irreversibleKinds: LedgerKind[] = [
  "WHEEL_PAYOUT",
  "OPENING_BALANCE",
  "REFUND",
  "DRAW_ENTRY_REFUND",
  "SHOP_REFUND",
  "SHOP_GIFT",
  "CORRECTION",
];

/** Says how much is left of an entry that was refunded or reversed. */
function describeRemainder({ kind, amount, pendingAmount, reversibleAmount, refundableAmount }: LedgerRowFragment) {
  const [total, remainder] = [amount + pendingAmount, reversibleAmount + refundableAmount];
  if (remainder === Math.abs(total)) return null;
  if (remainder > 0) return t(`${formatNumber(remainder)} left`, `剩余 ${formatNumber(remainder)}`);
  if (kind === "SPEND") return t("Refunded in full", "已全部退还");
  return total > 0 && !irreversibleKinds.includes(kind) ? t("Reversed in full", "已全部撤回") : null;
}

/** The columns that a member's ledger and the site's share. */
export const ledgerColumns: Column<LedgerRowFragment>[] = [
  [
    t("Kind", "类型"),
    (entry) => <DetailText detail={formatLedgerNote(entry)}>{ledgerKindLabels[entry.kind]}</DetailText>,
  ],
  [
    commonLabels.points,
    (entry) => (
      <DetailText detail={joinParts(...describeLedgerAmounts(entry), describeRemainder(entry))}>
        {entry.amount.toLocaleString(language, { signDisplay: "exceptZero" })}
      </DetailText>
    ),
  ],
  [t("Balance", "余额"), (entry) => formatNumber(entry.balanceAfter)],
];

/** A member's ledger, with the actions that change their points. */
export function Ledger({ member }: { member: MemberProfileFragment }) {
  const [kind, setKind] = useState<LedgerKind | null>(null);
  return (
    <Panel
      title={t("Ledger", "积分明细")}
      description={describeUpcomingChanges(member)}
      actions={[
        {
          label: t("Adjust points", "调整积分"),
          requires: AdjustPointsDocument,
          run: () => openAdjustPointsForm(member),
        },
        { label: t("Grant points", "发放积分"), requires: GrantPointsDocument, run: () => openGrantPointsForm(member) },
      ]}
    >
      <Group>
        <EnumFilter label={t("Kind", "类型")} labels={ledgerKindLabels} onChange={setKind} />
      </Group>
      <PagedTable
        query={LedgerDocument}
        variables={{ id: member.id, filter: kind && { kinds: [kind] } }}
        selectConnection={(data) => data.member?.ledger}
        isFiltered={!!kind}
        emptyText={t("They have earned no points yet.", "还没有积分记录。")}
        columns={[
          ...ledgerColumns,
          [t("API key", "API 密钥"), (entry) => entry.apiKey?.name],
          [commonLabels.time, (entry) => formatInstant(entry.createdAt)],
        ]}
        actions={(entry) => [
          entry.refundableAmount > 0 && {
            label: t("Refund", "退还"),
            requires: RefundPointsDocument,
            run: () => openRefundForm(entry),
          },
          entry.reversibleAmount > 0 && {
            label: t("Reverse", "撤回"),
            requires: ReversePointsDocument,
            run: () => openReversalForm(entry),
          },
        ]}
      />
    </Panel>
  );
}
