import { List, Text } from "@mantine/core";
import { formatCount } from "../../shared/i18n";
import {
  ErasePersonalDataDocument,
  PersonalDataDocument,
  PersonalDataPreviewDocument,
  type PersonalDataInput,
  type PersonalDataPreviewQuery,
} from "../generated";
import { downloadFile, fetchQuery, joinParts, mutateAndRefetch, notifySuccess, openForm, t, type Action } from "../kit";

const fetchPreview = async (input: PersonalDataInput) =>
  (await fetchQuery(PersonalDataPreviewDocument, { input })).previewPersonalData;

function RecordList({ records, otherMemberIds }: PersonalDataPreviewQuery["previewPersonalData"]) {
  return (
    <>
      <List size="sm" aria-label={t("Who was found", "找到的记录")}>
        {records.map(({ name, email, memberId, activityName }, index) => (
          <List.Item key={index}>
            <b>
              {activityName ??
                (memberId === null ? t("Directory", "通讯录") : t(`Member ${memberId}`, `会员 ${memberId}`))}
            </b>{" "}
            {joinParts(name, email)}
          </List.Item>
        ))}
      </List>
      {otherMemberIds.map((memberId) => (
        <Text key={memberId} size="sm" fw={600}>
          {t(
            `Member ${memberId} has this address in their profile, but is not included. If it is the same person, enter that member id too.`,
            `会员 ${memberId} 的资料中也填有该邮箱，但未包含在内。如确认是同一人，请同时输入该会员 ID。`,
          )}
        </Text>
      ))}
    </>
  );
}

/** Shows who was found, and downloads their data on confirmation. */
export async function confirmExport(name: string, input: PersonalDataInput) {
  const preview = await fetchPreview(input);
  openForm({
    title: t(`Export the data of ${name}?`, `导出 ${name} 的数据？`),
    text: t("The file holds everything about these records.", "文件将包含以下记录的全部数据。"),
    initialValues: {},
    renderFields: () => <RecordList {...preview} />,
    submitLabel: t("Export", "导出"),
    onSubmit: async () => {
      const { json } = (await fetchQuery(PersonalDataDocument, { input })).exportPersonalData;
      downloadFile(new File([json], "personal-data.json", { type: "application/json" }));
    },
  });
}

/** Shows who was found, and erases them on confirmation. */
export async function confirmErasure(name: string, input: PersonalDataInput) {
  const preview = await fetchPreview(input);
  const { members, people, participants, wins } = preview.reach;
  openForm({
    title: t(`Erase ${name}?`, `抹除 ${name} 的数据？`),
    text: t(
      `This reaches ${formatCount(members, "member")}, ${formatCount(people, "directory entry", "directory entries")}, ${formatCount(participants, "place")} in activities and ${formatCount(wins, "win")}. Names, contacts, days and messages go for good. Wins and ledger amounts stay, nameless, so receipts still verify.`,
      `涉及 ${members} 个会员、${people} 条通讯录记录、${participants} 条参与记录和 ${wins} 次中奖。姓名、联系方式、签到和消息将被永久删除；中奖和积分记录匿名保留，凭证仍可验证。`,
    ),
    initialValues: {},
    renderFields: () => <RecordList {...preview} />,
    danger: true,
    submitLabel: t("Erase", "抹除"),
    onSubmit: async () => {
      await mutateAndRefetch(ErasePersonalDataDocument, input);
      notifySuccess(t("Their data is erased.", "数据已抹除。"));
    },
  });
}

/** Returns the export and erase actions for the person that input identifies. */
export const createPrivacyActions = (name: string, input: PersonalDataInput): Action[] => [
  {
    label: t("Export their data", "导出个人数据"),
    requires: PersonalDataDocument,
    run: () => confirmExport(name, input),
  },
  {
    label: t("Erase their data", "抹除个人数据"),
    danger: true,
    requires: ErasePersonalDataDocument,
    run: () => confirmErasure(name, input),
  },
];
