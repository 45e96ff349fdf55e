import { Checkbox, TextInput } from "@mantine/core";
import { formatMultiplier } from "../../shared/multiplier";
import {
  CreateMultiplierDocument,
  MultipliersDocument,
  UpdateMultiplierDocument,
  type MultiplierRowFragment,
} from "../generated";
import {
  addDays,
  commonLabels,
  DetailText,
  formatDateRange,
  joinParts,
  mutateAndRefetch,
  openForm,
  Page,
  PagedTable,
  Panel,
  StatusBadge,
  t,
  TwoColumns,
  useSite,
} from "../kit";
import { getDateRangeStatus } from "./dateRangeStatus";

const newMultiplierLabel = t("New multiplier", "新建积分加倍");
const factorLabel = t("Multiply by", "倍数");
const signInsLabel = t("Sign-ins", "签到");
const tasksLabel = t("Tasks", "任务");

export default function Multipliers() {
  const { today } = useSite();
  return (
    <Page
      title={t("Multipliers", "积分加倍")}
      description={t(
        "More points for sign-ins and tasks between two dates. Where several overlap, the highest counts.",
        "在指定日期内，签到和任务可获得更多积分。多个加倍重叠时按最高倍数计算。",
      )}
      actions={[
        { label: newMultiplierLabel, requires: CreateMultiplierDocument, run: () => openMultiplierForm(today) },
      ]}
    >
      <Panel>
        <PagedTable
          query={MultipliersDocument}
          variables={{}}
          selectConnection={(data) => data.multipliers}
          emptyText={t(
            "No multipliers yet. Try double points this weekend: members see it on their calendar beforehand.",
            "还没有积分加倍。不妨试试周末双倍积分，会员会提前在日历上看到。",
          )}
          columns={[
            [
              commonLabels.title,
              ({ title, startsOn, endsOn }) => (
                <DetailText detail={formatDateRange(startsOn, endsOn)}>{title}</DetailText>
              ),
            ],
            [commonLabels.points, ({ percent }) => formatMultiplier(percent)],
            [
              t("Applies to", "适用于"),
              (multiplier) =>
                joinParts(multiplier.appliesToSignIns && signInsLabel, multiplier.appliesToTasks && tasksLabel),
            ],
            [
              commonLabels.status,
              ({ cancelled, startsOn, endsOn }) => (
                <StatusBadge
                  status={cancelled ? [t("Stopped", "已停止"), "neutral"] : getDateRangeStatus(today, startsOn, endsOn)}
                />
              ),
            ],
          ]}
          actions={(multiplier) => [
            {
              label: commonLabels.edit,
              requires: UpdateMultiplierDocument,
              run: () => openMultiplierForm(today, multiplier),
            },
            {
              label: multiplier.cancelled ? t("Bring back", "恢复") : t("Stop", "停止"),
              requires: UpdateMultiplierDocument,
              run: () =>
                mutateAndRefetch(UpdateMultiplierDocument, {
                  multiplierId: multiplier.id,
                  cancelled: !multiplier.cancelled,
                }),
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

/** Returns the first Saturday that is not before date. */
const findNextSaturday = (date: string) => addDays(date, 6 - new Date(date).getUTCDay());

function openMultiplierForm(today: string, multiplier?: MultiplierRowFragment) {
  const saturday = findNextSaturday(today);
  openForm({
    title: multiplier?.title ?? newMultiplierLabel,
    text:
      multiplier &&
      t("A change applies from now on. Points that were paid stay as they are.", "修改即刻生效，已发放的积分不变。"),
    initialValues: {
      title: multiplier?.title ?? "",
      factor: String((multiplier?.percent ?? 200) / 100),
      startsOn: multiplier?.startsOn ?? saturday,
      endsOn: multiplier?.endsOn ?? addDays(saturday, 1),
      appliesToSignIns: multiplier?.appliesToSignIns ?? true,
      appliesToTasks: multiplier?.appliesToTasks ?? true,
    },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("title", commonLabels.title)} />
        <TextInput
          type="number"
          required
          min={1.01}
          max={100}
          step={0.01}
          {...getFieldProps(
            "factor",
            factorLabel,
            t("Such as 2 or 1.5. Points are rounded to the nearest.", "如 2 或 1.5，积分四舍五入取整。"),
          )}
        />
        <TwoColumns>
          <TextInput type="date" required {...getFieldProps("startsOn", commonLabels.from)} />
          <TextInput type="date" required {...getFieldProps("endsOn", commonLabels.to)} />
        </TwoColumns>
        <Checkbox
          {...getFieldProps(
            "appliesToSignIns",
            signInsLabel,
            t("The daily points, not streak or campaign rewards.", "仅每日签到积分，不含连签奖励和活动奖励。"),
          )}
        />
        <Checkbox
          {...getFieldProps(
            "appliesToTasks",
            tasksLabel,
            t("Those completed on these days, whenever they are claimed.", "以完成任务的日期为准，与领取时间无关。"),
          )}
        />
      </>
    ),
    onSubmit: (values, idempotencyKey, getChanges) => {
      const toInput = ({ factor, ...rest }: typeof values) => ({ ...rest, percent: Math.round(Number(factor) * 100) });
      return multiplier
        ? mutateAndRefetch(UpdateMultiplierDocument, { ...getChanges(toInput), multiplierId: multiplier.id })
        : mutateAndRefetch(CreateMultiplierDocument, { ...toInput(values), idempotencyKey });
    },
  });
}
