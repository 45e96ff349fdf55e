import { TextInput } from "@mantine/core";
import { formatCount, formatNumber } from "../../shared/i18n";
import { ExportCohortDocument, GiveCohortGiftDocument, type CohortFilter, type SpreadsheetFormat } from "../generated";
import { GiftEditor, toGiftValues } from "../gifts/GiftEditor";
import {
  commonLabels,
  downloadExport,
  fetchQuery,
  mutateAndRefetch,
  notifySuccess,
  openForm,
  t,
  type Action,
} from "../kit";

const giveLabel = t("Give a gift", "发放奖励");

/** Returns the actions that give a gift to the memberCount members who match filter, and export them. */
export function createCohortActions(filter: CohortFilter, memberCount: number): Action[] {
  const createExportAction = (label: string, format: SpreadsheetFormat): Action => ({
    label,
    requires: "Cohort.membersExport",
    run: async () => downloadExport((await fetchQuery(ExportCohortDocument, { filter, format })).cohort.membersExport),
  });
  return [
    { label: giveLabel, requires: GiveCohortGiftDocument, run: () => openGiftForm(filter, memberCount) },
    createExportAction(t("Export for Excel", "导出 Excel"), "XLSX"),
    createExportAction(t("Export as CSV", "导出 CSV"), "CSV"),
  ];
}

function openGiftForm(filter: CohortFilter, memberCount: number) {
  openForm({
    title: giveLabel,
    text: t(
      `Everybody who matches when you confirm gets it once: ${formatCount(memberCount, "member")} at the last count. You can stop it, but not undo it.`,
      `确认时符合条件的会员每人获得一份，目前为 ${formatNumber(memberCount)} 位。发放可中途停止，但无法撤销。`,
    ),
    initialValues: { title: "", gift: toGiftValues({ points: 100 }) },
    renderFields: (form) => (
      <>
        <TextInput
          required
          data-autofocus
          {...form.getFieldProps("title", commonLabels.title, t("Members see it with the gift.", "会员会看到此标题。"))}
        />
        <GiftEditor form={form} path="gift" />
      </>
    ),
    submitLabel: t("Give", "发放"),
    onSubmit: async (values, idempotencyKey) => {
      const { cohortGift } = await mutateAndRefetch(GiveCohortGiftDocument, { ...values, filter, idempotencyKey });
      const count = cohortGift?.memberCount ?? 0;
      notifySuccess(
        t(
          `Giving it to ${formatCount(count, "member")}. Follow it under Gifts to cohorts.`,
          `正在向 ${formatNumber(count)} 位会员发放，进度见“人群奖励”。`,
        ),
      );
    },
  });
}
