import { TextInput } from "@mantine/core";
import { formatCount, formatNumber } from "../../shared/i18n";
import {
  AdjustPointsDocument,
  GrantPointsDocument,
  RefundPointsDocument,
  ReversePointsDocument,
  type LedgerRowFragment,
  type MemberProfileFragment,
  type RefundPointsInput,
} from "../generated";
import {
  commonLabels,
  emptyToNull,
  IntegerInput,
  mutateAndRefetch,
  openDialog,
  openForm,
  t,
  toIntegerInputValue,
  TwoColumns,
} from "../kit";

const ledgerReasonHint = t("The member sees it in their ledger.", "会员可在积分明细中看到。");

export function openAdjustPointsForm({ id }: MemberProfileFragment) {
  openForm({
    title: t("Adjust points", "调整积分"),
    initialValues: { amount: toIntegerInputValue(), reason: "" },
    renderFields: ({ getFieldProps }) => (
      <>
        <IntegerInput
          required
          data-autofocus
          {...getFieldProps("amount", commonLabels.points, t("A negative number takes points away.", "负数表示扣除。"))}
        />
        <TextInput required {...getFieldProps("reason", commonLabels.reason, ledgerReasonHint)} />
      </>
    ),
    onSubmit: ({ amount, reason }, idempotencyKey) =>
      mutateAndRefetch(AdjustPointsDocument, { memberId: id, amount: Number(amount), reason, idempotencyKey }),
  });
}

export function openGrantPointsForm({ id, today }: MemberProfileFragment) {
  openForm({
    title: t("Grant points", "发放积分"),
    initialValues: { amount: toIntegerInputValue(), reason: "", availableOn: "", expiresOn: "" },
    renderFields: ({ getFieldProps }) => (
      <>
        <IntegerInput required data-autofocus min={1} {...getFieldProps("amount", commonLabels.points)} />
        <TextInput required {...getFieldProps("reason", commonLabels.reason, ledgerReasonHint)} />
        <TwoColumns>
          <TextInput
            type="date"
            min={today}
            {...getFieldProps(
              "availableOn",
              t("Available from", "生效日期"),
              t("If empty, at once.", "留空则立即生效。"),
            )}
          />
          <TextInput
            type="date"
            min={today}
            {...getFieldProps(
              "expiresOn",
              t("Last day", "有效期至"),
              t("If empty, the rules decide.", "留空则按规则执行。"),
            )}
          />
        </TwoColumns>
      </>
    ),
    submitLabel: t("Grant", "发放"),
    onSubmit: ({ amount, reason, availableOn, expiresOn }, idempotencyKey) =>
      mutateAndRefetch(GrantPointsDocument, {
        memberId: id,
        amount: Number(amount),
        reason,
        availableOn: emptyToNull(availableOn),
        expiresOn: emptyToNull(expiresOn),
        idempotencyKey,
      }),
  });
}

interface UndoFormOptions {
  title: string;
  text: string;
  submitLabel: string;
  entryId: string;
  remainder: number;
  submitInput: (input: RefundPointsInput) => Promise<unknown>;
}

/** The form always sends an amount, so it never undoes more than the user saw. */
function openUndoForm({ entryId, remainder, submitInput, ...options }: UndoFormOptions) {
  const remainderHint = t(`Up to ${formatNumber(remainder)}.`, `最多 ${formatNumber(remainder)}。`);
  openForm({
    ...options,
    initialValues: { amount: toIntegerInputValue(remainder), reason: "" },
    renderFields: ({ getFieldProps }) => (
      <>
        <IntegerInput
          required
          min={1}
          max={remainder}
          {...getFieldProps("amount", commonLabels.points, remainderHint)}
        />
        <TextInput required data-autofocus {...getFieldProps("reason", commonLabels.reason, ledgerReasonHint)} />
      </>
    ),
    onSubmit: ({ amount, reason }, idempotencyKey) =>
      submitInput({ entryId, amount: Number(amount), reason, idempotencyKey }),
  });
}

export function openRefundForm({ id, refundableAmount }: LedgerRowFragment) {
  openUndoForm({
    title: t("Refund this spend?", "退还这笔消费？"),
    text: commonLabels.irreversible,
    submitLabel: t("Refund", "退还"),
    entryId: id,
    remainder: refundableAmount,
    submitInput: (input) => mutateAndRefetch(RefundPointsDocument, input),
  });
}

export function openReversalForm({ id, reversibleAmount }: LedgerRowFragment) {
  openUndoForm({
    title: t("Reverse these points?", "撤回这笔积分？"),
    text: t(
      "They leave the member's total and the leaderboards. The balance stops at zero. This can't be undone.",
      "这些积分将从累计积分和排行榜中扣除，余额最多扣至零。此操作无法撤销。",
    ),
    submitLabel: t("Reverse", "撤回"),
    entryId: id,
    remainder: reversibleAmount,
    submitInput: async (input) => {
      const { shortfall } = await mutateAndRefetch(ReversePointsDocument, input);
      if (!shortfall) return;
      openDialog(
        {
          title: t(
            `Reversed, ${formatCount(shortfall, "point")} short`,
            `已撤回，差额 ${formatNumber(shortfall)} 积分`,
          ),
          text: t(
            "The balance was too low to cover it all. The shortfall will not be taken from later points.",
            "余额不足以全部扣回，差额不会从以后的积分中扣除。",
          ),
        },
        () => null,
      );
    },
  });
}
