import { Checkbox } from "@mantine/core";
import { formatCount, formatNumber } from "../../shared/i18n";
import { ActivityChoicesDocument } from "../generated";
import { commonLabels, notifySuccess, openForm, Picker, t, type Action, type Requirement } from "../kit";

type AddParticipants = (input: {
  activityId: string;
  weightByDaysSigned: boolean;
}) => Promise<Record<"added" | "updated" | "unchanged", number>>;

/**
 * Returns an action that asks for an activity, calls addParticipants, and navigates to that activity's participants.
 */
export function createPoolAction(
  navigate: (path: string) => void,
  requires: Requirement,
  addParticipants: AddParticipants,
): Action {
  const label = t("Use as a draw's pool", "用作抽奖名单");
  const openPoolForm = () =>
    openForm({
      title: label,
      text: t(
        "It takes those who match now. Do it again later to add newcomers.",
        "添加当前符合条件的会员。之后可再次操作以加入新达标的人。",
      ),
      initialValues: { activityId: null as string | null, weightByDaysSigned: false },
      renderFields: ({ getFieldProps }) => (
        <>
          <Picker
            required
            query={ActivityChoicesDocument}
            {...getFieldProps("activityId", t("Activity", "抽奖活动"))}
          />
          <Checkbox
            {...getFieldProps("weightByDaysSigned", t("One chance for each day signed", "每签到一天多一份机会"))}
          />
        </>
      ),
      submitLabel: commonLabels.add,
      onSubmit: async (values) => {
        const activityId = values.activityId ?? "";
        const { added, updated, unchanged } = await addParticipants({ ...values, activityId });
        notifySuccess(
          t(
            `Added ${formatCount(added, "member")}; ${formatNumber(updated)} updated, ${formatNumber(unchanged)} unchanged.`,
            `已添加 ${added} 位会员，更新 ${updated} 位，${unchanged} 位无变化。`,
          ),
        );
        navigate(`/activities/${activityId}/participants`);
      },
    });
  return { label, requires, run: openPoolForm };
}
