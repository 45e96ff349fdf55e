import { Checkbox, NativeSelect, Textarea, TextInput } from "@mantine/core";
import {
  CloseActivityDocument,
  CopyActivityDocument,
  CreateActivityDocument,
  DeleteActivityDocument,
  PublishActivityDocument,
  UpdateActivityDocument,
  type ActivityFragment,
  type DrawMethod,
} from "../generated";
import {
  commonLabels,
  IntegerInput,
  mutateAndRefetch,
  openConfirmation,
  openForm,
  runMutation,
  t,
  toSelectOptions,
  type FormControls,
} from "../kit";
import { methodLabels, rehearsalLabel } from "./labels";

type Navigate = (path: string) => void;

const methodHints: Record<DrawMethod, string> = {
  SERVER_SEED: t(
    "The board shows the seed's hash beforehand. Needs no internet.",
    "大屏事先公示种子的哈希，无需联网。",
  ),
  DRAND: t(
    "Nobody has to trust this server. Needs the internet during the draw.",
    "无需信任本服务器，抽奖时需要联网。",
  ),
  MANUAL: t("You name the winners, and the board says so.", "由你指定中奖者，大屏会如实注明。"),
};

const rehearsalHint = t("A practice run, whose winners are not notified.", "用于演练，不会通知中奖者。");

const basicDefaults = { name: "", description: "", method: "SERVER_SEED" as DrawMethod, winsPerPerson: 1 };

function BasicFields({ getFieldProps, values }: Pick<FormControls<typeof basicDefaults>, "getFieldProps" | "values">) {
  return (
    <>
      <TextInput
        required
        data-autofocus
        {...getFieldProps("name", commonLabels.name, t("The title on the board.", "显示为大屏标题。"))}
      />
      <Textarea {...getFieldProps("description", commonLabels.description)} />
      <NativeSelect
        data={toSelectOptions(methodLabels)}
        {...getFieldProps("method", t("Method", "抽奖方式"), methodHints[values.method])}
      />
      <IntegerInput required min={1} {...getFieldProps("winsPerPerson", t("Wins per person", "每人最多中奖次数"))} />
    </>
  );
}

export function openCreateActivityForm(navigate: Navigate) {
  openForm({
    title: t("New activity", "新建活动"),
    initialValues: { ...basicDefaults, rehearsal: false },
    renderFields: (form) => (
      <>
        <BasicFields {...form} />
        <Checkbox {...form.getFieldProps("rehearsal", rehearsalLabel, rehearsalHint)} />
      </>
    ),
    submitLabel: t("Create", "创建"),
    onSubmit: async (values, idempotencyKey) => {
      const { activity } = await runMutation(CreateActivityDocument, { ...values, tiers: [], idempotencyKey });
      if (activity) navigate(`/activities/${activity.id}`);
    },
  });
}

export function openEditActivityForm({
  id,
  name,
  description,
  method,
  winsPerPerson,
  presenceRequired,
}: ActivityFragment) {
  openForm({
    title: t("Settings", "活动设置"),
    initialValues: { name, description, method, winsPerPerson, presenceRequired },
    renderFields: (form) => (
      <>
        <BasicFields {...form} />
        <Checkbox
          {...form.getFieldProps("presenceRequired", t("Draw only those who are present", "只抽取已到场的人"))}
        />
      </>
    ),
    onSubmit: (_values, _key, getChanges) =>
      mutateAndRefetch(UpdateActivityDocument, { ...getChanges(), activityId: id }),
  });
}

export function openCopyActivityForm({ id, name }: ActivityFragment, navigate: Navigate) {
  openForm({
    title: t("Make a copy", "复制活动"),
    text: t(
      "The copy is a draft with the same tiers, no winners, and links of its own.",
      "副本是一份草稿：奖项相同，没有中奖者，并有自己的链接。",
    ),
    initialValues: { name, rehearsal: true, withParticipants: true },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("name", commonLabels.name)} />
        <Checkbox {...getFieldProps("rehearsal", rehearsalLabel, rehearsalHint)} />
        <Checkbox {...getFieldProps("withParticipants", t("Copy the participants too", "同时复制名单"))} />
      </>
    ),
    submitLabel: t("Copy", "复制"),
    onSubmit: async (values, idempotencyKey) => {
      const { activity } = await runMutation(CopyActivityDocument, { ...values, activityId: id, idempotencyKey });
      if (activity) navigate(`/activities/${activity.id}`);
    },
  });
}

export function confirmPublish({ id, name }: ActivityFragment, navigate: Navigate) {
  openConfirmation({
    title: t(`Publish ${name}?`, `发布“${name}”？`),
    text: t(
      "Its board opens and draws can start. You can still add tiers and people, but it never becomes a draft again. To practise first, make a copy.",
      "发布后大屏开放，可以开始抽奖。之后仍可添加奖项和人员，但不能退回草稿。如需先演练，请复制活动。",
    ),
    submitLabel: t("Publish", "发布"),
    danger: false,
    onSubmit: async () => {
      await mutateAndRefetch(PublishActivityDocument, { activityId: id });
      navigate(`/activities/${id}/board`);
    },
  });
}

export function confirmClose({ id, name }: ActivityFragment) {
  openConfirmation({
    title: t(`Close ${name}?`, `结束“${name}”？`),
    text: t(
      "Nothing more can be drawn, and draws that have not started are cancelled. Winners keep their prizes. This can't be undone.",
      "结束后不能再抽奖，尚未开始的抽奖将被取消，已有的中奖结果保留。此操作无法撤销。",
    ),
    submitLabel: t("Close for good", "结束活动"),
    onSubmit: () => mutateAndRefetch(CloseActivityDocument, { activityId: id }),
  });
}

export function confirmDelete({ id, name }: ActivityFragment, navigate: Navigate) {
  openConfirmation({
    title: t(`Delete ${name}?`, `删除“${name}”？`),
    text: t(
      "Its tiers, list, photos, music and results are deleted, and its links stop working. Prizes stay in the catalogue. This can't be undone.",
      "其奖项、名单、照片、音乐和抽奖结果将被删除，相关链接随即失效，奖品仍保留在奖品库中。此操作无法撤销。",
    ),
    submitLabel: t("Delete", "删除"),
    onSubmit: async () => {
      await runMutation(DeleteActivityDocument, { activityId: id });
      navigate("/activities");
    },
  });
}
