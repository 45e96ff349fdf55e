import { TextInput } from "@mantine/core";
import { ReinstateMemberDocument, SuspendMemberDocument, type MemberProfileFragment } from "../generated";
import { commonLabels, mutateAndRefetch, openForm, t, type Action } from "../kit";

export const suspendedLabel = t("Suspended", "已停用");

export const suspensionEffects = t(
  "They earn nothing, and are left out of leaderboards, campaign gifts and later draws until reinstated.",
  "恢复之前，该会员无法获得任何奖励，也不参与排行榜、活动奖励和之后的抽奖。",
);

const suspension = {
  label: t("Suspend", "停用"),
  title: t("Suspend this member?", "停用该会员？"),
  text: suspensionEffects,
  danger: true,
  document: SuspendMemberDocument,
};

const reinstatement = {
  label: t("Reinstate", "恢复"),
  title: t("Reinstate this member?", "恢复该会员？"),
  text: t(
    "They can earn again, and return to leaderboards and draws.",
    "该会员将可以重新获得奖励，并回到排行榜和抽奖中。",
  ),
  danger: false,
  document: ReinstateMemberDocument,
};

/** Returns the action that suspends member, or that reinstates a suspended one. */
export function createSuspensionAction({ id, suspended }: MemberProfileFragment): Action {
  const { label, document, ...options } = suspended ? reinstatement : suspension;
  const hint = t("It is kept in the timeline.", "会记入时间线。");
  return {
    label,
    danger: options.danger,
    requires: document,
    run: () =>
      openForm({
        ...options,
        initialValues: { reason: "" },
        renderFields: ({ getFieldProps }) => (
          <TextInput required data-autofocus {...getFieldProps("reason", commonLabels.reason, hint)} />
        ),
        submitLabel: label,
        onSubmit: ({ reason }) => mutateAndRefetch(document, { memberId: id, reason }),
      }),
  };
}
