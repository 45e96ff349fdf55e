import { Checkbox, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { formatNumber } from "../../shared/i18n";
import {
  CreateTaskDocument,
  TasksDocument,
  UpdateTaskDocument,
  type TaskKind,
  type TaskPayout,
  type TaskRowFragment,
} from "../generated";
import { formatGift, GiftEditor, toGiftValues } from "../gifts/GiftEditor";
import {
  commonLabels,
  DetailText,
  emptyToNull,
  formatDateRange,
  IntegerInput,
  mutateAndRefetch,
  openForm,
  Page,
  PagedTable,
  Panel,
  StatusBadge,
  t,
  toSelectOptions,
  TwoColumns,
  useSite,
} from "../kit";
import { getDateRangeStatus } from "./dateRangeStatus";

const kindLabels: Record<TaskKind, string> = { DAILY: t("Every day", "每天"), ONE_OFF: t("Once", "一次性") };
const payoutLabels: Record<TaskPayout, string> = {
  AUTOMATIC: t("On completion", "完成时自动发放"),
  ON_CLAIM: t("When claimed", "手动领取"),
};

const newTaskLabel = t("New task", "新建任务");
const kindLabel = t("Can be done", "周期");
const targetLabel = t("Target count", "目标次数");

export default function Tasks() {
  const { today } = useSite();
  return (
    <Page
      title={t("Tasks", "任务")}
      description={t(
        "Things that members do in your product for a gift. Your backend reports progress under the task's id.",
        "会员在你的产品中完成任务赚取奖励，由你的后端按任务 ID 上报进度。",
      )}
      actions={[{ label: newTaskLabel, requires: CreateTaskDocument, run: () => openTaskForm() }]}
    >
      <Panel>
        <PagedTable
          query={TasksDocument}
          variables={{}}
          selectConnection={(data) => data.tasks}
          emptyText={t(
            "No tasks yet. Add one such as “Read 3 articles”, and members see it on their page.",
            "还没有任务。可新建如“阅读 3 篇文章”的任务，会员会在自己的页面看到。",
          )}
          columns={[
            [commonLabels.title, (task) => <DetailText detail={task.description}>{task.title}</DetailText>],
            ["ID", (task) => task.id],
            [kindLabel, (task) => kindLabels[task.kind]],
            [targetLabel, (task) => formatNumber(task.target)],
            [t("Gift", "奖励"), (task) => formatGift(task.gift)],
            [
              commonLabels.status,
              ({ archived, startsOn, endsOn }) => (
                <DetailText detail={(startsOn ?? endsOn) && formatDateRange(startsOn, endsOn)}>
                  <StatusBadge
                    status={
                      archived ? [t("Archived", "已归档"), "neutral"] : getDateRangeStatus(today, startsOn, endsOn)
                    }
                  />
                </DetailText>
              ),
            ],
          ]}
          actions={(task) => [
            { label: commonLabels.edit, requires: UpdateTaskDocument, run: () => openTaskForm(task) },
            {
              label: task.archived ? t("Bring back", "恢复") : t("Archive", "归档"),
              requires: UpdateTaskDocument,
              run: () => mutateAndRefetch(UpdateTaskDocument, { taskId: task.id, archived: !task.archived }),
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

function openTaskForm(task?: TaskRowFragment) {
  openForm({
    title: task?.title ?? newTaskLabel,
    initialValues: {
      title: task?.title ?? "",
      description: task?.description ?? "",
      kind: task?.kind ?? "DAILY",
      target: task?.target ?? 1,
      gift: toGiftValues(task?.gift ?? { points: 10 }),
      payout: task?.payout ?? "AUTOMATIC",
      startsOn: task?.startsOn ?? "",
      endsOn: task?.endsOn ?? "",
      selfReported: task?.selfReported ?? false,
    },
    renderFields: ({ getFieldProps, ...form }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("title", commonLabels.title)} />
        <Textarea {...getFieldProps("description", commonLabels.description)} />
        <TwoColumns>
          <NativeSelect disabled={!!task} data={toSelectOptions(kindLabels)} {...getFieldProps("kind", kindLabel)} />
          <IntegerInput required min={1} {...getFieldProps("target", targetLabel)} />
          <NativeSelect data={toSelectOptions(payoutLabels)} {...getFieldProps("payout", t("Paid", "发放方式"))} />
          <TextInput type="date" {...getFieldProps("startsOn", commonLabels.from)} />
          <TextInput type="date" {...getFieldProps("endsOn", commonLabels.to)} />
        </TwoColumns>
        <GiftEditor form={{ ...form, getFieldProps }} path="gift" />
        <Checkbox
          {...getFieldProps(
            "selfReported",
            t("Members report their own progress", "由会员自行上报进度"),
            t("They get the gift on their word.", "不经核实即发放奖励。"),
          )}
        />
      </>
    ),
    onSubmit: (values, idempotencyKey, getChanges) => {
      const toInput = ({ startsOn, endsOn, ...rest }: typeof values) => ({
        ...rest,
        startsOn: emptyToNull(startsOn),
        endsOn: emptyToNull(endsOn),
      });
      return task
        ? mutateAndRefetch(UpdateTaskDocument, { ...getChanges(toInput), taskId: task.id })
        : mutateAndRefetch(CreateTaskDocument, { ...toInput(values), idempotencyKey });
    },
  });
}
