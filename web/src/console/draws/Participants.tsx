import { Autocomplete, Checkbox, Group, TextInput, type AutocompleteProps } from "@mantine/core";
import { useState } from "react";
import { formatNumber } from "../../shared/i18n";
import {
  AddParticipantsDocument,
  AddParticipantsFromDirectoryDocument,
  ColumnValuesDocument,
  ExcludeParticipantsDocument,
  ImportParticipantsDocument,
  ParticipantsDocument,
  PersonChoicesDocument,
  ReinstateParticipantsDocument,
  ReleaseEntryDocument,
  RemoveParticipantsDocument,
  SetPresenceDocument,
  UpdateParticipantDocument,
  type ActivityFragment,
  type ParticipantFragment,
  type ParticipantStatus,
} from "../generated";
import {
  commonLabels,
  DetailText,
  EnumFilter,
  IntegerInput,
  joinParts,
  MultiPicker,
  mutateAndRefetch,
  openConfirmation,
  openForm,
  PagedTable,
  Panel,
  SearchInput,
  StatusBadge,
  t,
  TwoColumns,
  useUncachedQuery,
  type ActionList,
  type Requirement,
  type StatusLabels,
} from "../kit";
import { createPrivacyActions } from "../privacy/actions";
import {
  createDetailsAction,
  excludedStatus,
  getContacts,
  getGivenRef,
  ParticipantLink,
  refLabel,
} from "./ParticipantDetails";
import { openRosterDialog, rosterSourceLabels } from "./Roster";

const statusLabels: StatusLabels<ParticipantStatus> = {
  ELIGIBLE: [t("Eligible", "可参与"), "neutral"],
  WON: [t("Won", "已中奖"), "success"],
  FORFEITED: [t("Forfeited", "已弃奖"), "pending"],
  EXCLUDED: excludedStatus,
};

const addParticipantLabel = t("Add one person", "添加一人");
const addFromDirectoryLabel = t("Add from the directory", "从通讯录添加");
const weightLabel = t("Chances", "权重");

const formatBoughtEntries = (count: number) =>
  count > 0 ? t(`${formatNumber(count)} bought`, `其中 ${formatNumber(count)} 份为兑换所得`) : undefined;

export function Participants({ activity }: { activity: ActivityFragment }) {
  const [search, setSearch] = useState("");
  const [status, setStatus] = useState<ParticipantStatus | null>(null);
  const isOpen = activity.status !== "CLOSED";
  return (
    <Panel
      title={t("Who takes part", "参与名单")}
      description={t(
        "Upload a corrected file to see who is new, changed or missing before anything is stored.",
        "重新上传修改后的文件，可在保存前查看新增、变更和缺少的人员。",
      )}
      actions={
        isOpen
          ? [
              {
                label: rosterSourceLabels.file,
                requires: ImportParticipantsDocument,
                run: () => openRosterDialog(activity, "file"),
              },
              {
                label: rosterSourceLabels.text,
                requires: ImportParticipantsDocument,
                run: () => openRosterDialog(activity, "text"),
              },
              {
                label: addParticipantLabel,
                requires: AddParticipantsDocument,
                run: () => openParticipantForm(activity),
              },
              {
                label: addFromDirectoryLabel,
                requires: AddParticipantsFromDirectoryDocument,
                run: () => openDirectoryForm(activity.id),
              },
            ]
          : []
      }
    >
      <Group gap="xs">
        <SearchInput label={t("Search by name, id or contact", "按姓名、编号或联系方式搜索")} onChange={setSearch} />
        <EnumFilter label={commonLabels.status} labels={statusLabels} onChange={setStatus} />
      </Group>
      <PagedTable
        query={ParticipantsDocument}
        variables={{ id: activity.id, search, status }}
        selectConnection={(data) => data.activity?.participants}
        isFiltered={!!(search || status)}
        shouldPoll={isOpen && !!activity.joining}
        emptyText={t(
          "Nobody yet. Upload an xlsx or CSV file with a column of names, let guests scan a code under Joining, or send members here from Cohorts.",
          "还没有人。可上传含姓名列的 xlsx 或 CSV 文件，在“报名”中让来宾扫码加入，或从“人群”页导入会员。",
        )}
        columns={[
          [
            commonLabels.personName,
            (participant) => (
              <DetailText detail={joinParts(...participant.columns.slice(0, 3).map(({ value }) => value))}>
                <ParticipantLink participant={participant} text={participant.name} />
              </DetailText>
            ),
          ],
          [refLabel, getGivenRef],
          [commonLabels.contact, (participant) => joinParts(...Object.values(getContacts(participant)))],
          [
            weightLabel,
            ({ weight, boughtEntries }) => (
              <DetailText detail={formatBoughtEntries(boughtEntries)}>{formatNumber(weight)}</DetailText>
            ),
          ],
          [
            commonLabels.status,
            (participant) => (
              <DetailText
                detail={
                  activity.presenceRequired &&
                  (participant.present ? t("Present", "已到场") : t("Not present", "未到场"))
                }
              >
                <StatusBadge status={statusLabels[participant.status]} />{" "}
                {participant.excluded && participant.status === "WON" && <StatusBadge status={excludedStatus} />}
              </DetailText>
            ),
          ],
        ]}
        actions={(participant) => [
          ...(isOpen ? createRowActions(activity, participant) : []),
          createDetailsAction(participant),
          ...createPrivacyActions(participant.name, { participantId: participant.id }),
        ]}
      />
    </Panel>
  );
}

function createRowActions(activity: ActivityFragment, participant: ParticipantFragment): ActionList {
  const { id: activityId, status, joining, presenceRequired } = activity;
  const input = { activityId, participantIds: [participant.id] };
  const reinstateLabel = t("Reinstate", "恢复资格");
  const releaseLabel = t("Release from their phone", "解除手机绑定");
  const createConfirmedAction = (
    label: string,
    text: string,
    requires: Requirement,
    onSubmit: () => Promise<unknown>,
  ) => ({
    label,
    requires,
    run: () => openConfirmation({ title: joinParts(label, participant.name), text, submitLabel: label, onSubmit }),
  });
  return [
    presenceRequired && {
      label: participant.present ? t("Mark absent", "标为未到场") : t("Mark present", "标为已到场"),
      requires: SetPresenceDocument,
      run: () => mutateAndRefetch(SetPresenceDocument, { ...input, present: !participant.present }),
    },
    {
      label: commonLabels.edit,
      requires: UpdateParticipantDocument,
      run: () => openParticipantForm(activity, participant),
    },
    participant.excluded
      ? {
          label: reinstateLabel,
          requires: ReinstateParticipantsDocument,
          run: () => mutateAndRefetch(ReinstateParticipantsDocument, input),
        }
      : {
          label: t("Exclude from draws", "排除出奖池"),
          requires: ExcludeParticipantsDocument,
          run: () => mutateAndRefetch(ExcludeParticipantsDocument, input),
        },
    participant.status === "FORFEITED" &&
      createConfirmedAction(
        reinstateLabel,
        t("They can be drawn again, and the public record says so.", "此人可再次被抽中，这会写入公开记录。"),
        ReinstateParticipantsDocument,
        () => mutateAndRefetch(ReinstateParticipantsDocument, input),
      ),
    joining?.mode === "ROSTER" &&
      !!participant.joinedAt &&
      createConfirmedAction(
        releaseLabel,
        t(
          "They count as absent until they join again, and their claim links are replaced.",
          "重新扫码前视为未到场，其领奖链接将被更换。",
        ),
        ReleaseEntryDocument,
        () => mutateAndRefetch(ReleaseEntryDocument, { activityId, participantId: participant.id }),
      ),
    status === "DRAFT" &&
      createConfirmedAction(
        commonLabels.remove,
        t("They leave this activity's list.", "此人将从本活动的名单中移除。"),
        RemoveParticipantsDocument,
        () => mutateAndRefetch(RemoveParticipantsDocument, input),
      ),
  ];
}

/** A text input that suggests the values that others have in column, because tier restrictions match exactly. */
function ColumnValueInput({
  activityId,
  column,
  ...inputProps
}: { activityId: string; column: string } & AutocompleteProps) {
  const { data } = useUncachedQuery(ColumnValuesDocument, { id: activityId, column, search: "" });
  return <Autocomplete {...inputProps} data={data?.activity?.choices} />;
}

function openParticipantForm(activity: ActivityFragment, participant?: ParticipantFragment) {
  const { id: activityId, presenceRequired, status, columns } = activity;
  const storedValues = columns.map((column) => participant?.columns.find(({ name }) => name === column)?.value ?? "");
  // Unchanged columns are omitted, so that the form cannot undo another user's edit of them.
  const listChangedColumns = (values: string[]) =>
    columns
      .map((name, index) => ({ name, value: values[index] ?? "" }))
      .filter(({ value }, index) => value !== storedValues[index]);
  const boughtEntries = participant?.boughtEntries ?? 0;
  const weightHint = t(`Besides the ${boughtEntries} that they bought.`, `不含已兑换的 ${boughtEntries} 份。`);
  openForm({
    title: participant?.name ?? addParticipantLabel,
    initialValues: {
      name: participant?.name ?? "",
      ref: participant?.ref ?? "",
      baseWeight: participant?.baseWeight ?? 1,
      email: participant?.email ?? "",
      phone: participant?.phone ?? "",
      columnValues: storedValues,
      present: presenceRequired && status !== "DRAFT",
    },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("name", commonLabels.personName)} />
        <TwoColumns>
          <TextInput
            disabled={!!participant}
            {...getFieldProps("ref", refLabel, participant ? undefined : t("Optional.", "选填。"))}
          />
          <IntegerInput
            required
            min={boughtEntries ? 0 : 1}
            {...getFieldProps("baseWeight", weightLabel, boughtEntries ? weightHint : undefined)}
          />
          <TextInput inputMode="email" {...getFieldProps("email", commonLabels.email)} />
          <TextInput type="tel" {...getFieldProps("phone", commonLabels.phone)} />
          {columns.map((column, index) => (
            <ColumnValueInput
              key={column}
              activityId={activityId}
              column={column}
              {...getFieldProps(`columnValues.${index}`, column)}
            />
          ))}
        </TwoColumns>
        {presenceRequired && !participant && <Checkbox {...getFieldProps("present", t("Present", "已到场"))} />}
      </>
    ),
    onSubmit: ({ ref, baseWeight, columnValues, ...values }, idempotencyKey, getChanges) =>
      participant
        ? mutateAndRefetch(UpdateParticipantDocument, {
            ...getChanges(({ name, baseWeight, email, phone }) => ({ name, baseWeight, email, phone })),
            columns: listChangedColumns(columnValues),
            participantId: participant.id,
          })
        : mutateAndRefetch(AddParticipantsDocument, {
            activityId,
            onlyNew: true,
            participants: [
              {
                ...values,
                weight: baseWeight,
                // The prefix marks a person without an ID: boards omit the ref, and a later roster matches by name.
                ref: ref || `roster:${idempotencyKey.slice(0, 16)}`,
                columns: listChangedColumns(columnValues),
              },
            ],
          }),
  });
}

function openDirectoryForm(activityId: string) {
  openForm({
    title: addFromDirectoryLabel,
    initialValues: { personIds: [] as string[] },
    renderFields: ({ getFieldProps }) => (
      <MultiPicker
        required
        data-autofocus
        query={PersonChoicesDocument}
        {...getFieldProps("personIds", t("People", "联系人"))}
      />
    ),
    submitLabel: commonLabels.add,
    onSubmit: (values) => mutateAndRefetch(AddParticipantsFromDirectoryDocument, { ...values, activityId }),
  });
}
