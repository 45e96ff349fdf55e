import { TextInput } from "@mantine/core";
import {
  GrantFreezesDocument,
  LateSignInDocument,
  RepairDayDocument,
  UpdateProfileDocument,
  type MemberProfileFragment,
} from "../generated";
import { addDays, commonLabels, IntegerInput, mutateAndRefetch, openDialog, openForm, t, toInstant } from "../kit";

export function openProfileForm({ id, displayName, email, phone }: MemberProfileFragment) {
  openForm({
    title: t("Edit profile", "编辑资料"),
    initialValues: { displayName: displayName ?? "", email: email ?? "", phone: phone ?? "" },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput data-autofocus {...getFieldProps("displayName", t("Display name", "昵称"))} />
        <TextInput inputMode="email" {...getFieldProps("email", commonLabels.email)} />
        <TextInput type="tel" {...getFieldProps("phone", commonLabels.phone)} />
      </>
    ),
    onSubmit: (_values, _key, getChanges) => mutateAndRefetch(UpdateProfileDocument, { ...getChanges(), memberId: id }),
  });
}

export function openRepairDayForm({ id, today }: MemberProfileFragment) {
  openForm({
    title: t("Repair a day", "修复某天"),
    text: t(
      "The day is signed for free, and pays any reward that it completes. This can't be undone.",
      "免费补上这一天，并发放因此达成的奖励。此操作无法撤销。",
    ),
    initialValues: { date: addDays(today, -1), reason: "" },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput type="date" required data-autofocus {...getFieldProps("date", t("Day", "日期"))} />
        <TextInput
          required
          {...getFieldProps("reason", commonLabels.reason, t("It is kept in the timeline.", "会记入时间线。"))}
        />
      </>
    ),
    submitLabel: t("Repair", "修复"),
    onSubmit: (values) => mutateAndRefetch(RepairDayDocument, { ...values, memberId: id }),
  });
}

export function openLateSignInForm({ id }: MemberProfileFragment) {
  openForm({
    title: t("Record a sign-in", "补录签到"),
    text: t(
      "For a sign-in of the last 72 hours that never arrived. It pays as it would have then, and returns a freeze that covered the day.",
      "用于最近 72 小时内未能送达的签到。按当时的规则发放奖励，并退回当天用掉的保签卡。",
    ),
    initialValues: { occurredAt: "" },
    renderFields: ({ getFieldProps }) => (
      <TextInput
        type="datetime-local"
        required
        data-autofocus
        {...getFieldProps("occurredAt", t("When it happened", "发生时间"), t("In your time zone.", "按你所在的时区。"))}
      />
    ),
    submitLabel: t("Record", "补录"),
    onSubmit: ({ occurredAt }) =>
      mutateAndRefetch(LateSignInDocument, { memberId: id, occurredAt: toInstant(occurredAt) }),
  });
}

export function openGrantFreezesForm({ id }: MemberProfileFragment) {
  openForm({
    title: t("Give freezes", "赠送保签卡"),
    text: t("Each keeps the streak alive through one missed day.", "每张可在漏签一天时保住连签。"),
    initialValues: { count: 1 },
    renderFields: ({ getFieldProps }) => (
      <IntegerInput required data-autofocus min={1} {...getFieldProps("count", t("Freezes", "张数"))} />
    ),
    submitLabel: t("Give", "赠送"),
    onSubmit: async ({ count }, idempotencyKey) => {
      const { freezesGranted } = await mutateAndRefetch(GrantFreezesDocument, { memberId: id, count, idempotencyKey });
      if (freezesGranted === count) return;
      openDialog(
        {
          title: t(
            `Gave ${freezesGranted ?? 0} of ${count} freezes`,
            `已赠送 ${freezesGranted ?? 0} 张，共请求 ${count} 张`,
          ),
          text: t("This member now holds the most that the rules allow.", "该会员持有的保签卡已达规则上限。"),
        },
        () => null,
      );
    },
  });
}
