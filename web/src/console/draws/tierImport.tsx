import { Text } from "@mantine/core";
import { FileImport, SampleTable, type ListAnswers } from "../checkins/FileImport";
import {
  ImportTiersDocument,
  type ImportTiersInput,
  type ImportTiersMutation,
  type TierImportAction,
} from "../generated";
import { commonLabels, encodingLabels, joinParts, mutateAndRefetch, openDialog, t } from "../kit";
import { bonusLabel, roundSizeLabel } from "./labels";

export const importTiersLabel = t("Import from a spreadsheet", "从表格导入");

const actionLabels: Record<TierImportAction, string> = {
  ADD: t("New", "新增"),
  UPDATE: t("Changed", "修改"),
  KEEP: t("No change", "不变"),
};

type ReadOptions = Pick<ImportTiersInput, "encoding" | "sheet">;

const listAnswers: ListAnswers<ReadOptions> = (field, { sheets }) => {
  if (field === "sheet") return sheets?.split(", ").map((sheet) => [sheet, { sheet }]);
  if (field === "encoding")
    return Object.entries(encodingLabels).map(([encoding, label]) => [label, { encoding: encoding || null }]);
};

export function openTierImport(activityId: string) {
  const text = t(
    "One tier in each row, under the headings Tier, Prize and Seats. Per round, Bonus and Description are optional. A row with the tier and prize of an existing one changes it.",
    "每行一个奖项，表头为“奖项”“奖品”“名额”，可选“每轮人数”“全员奖”“说明”。奖项和奖品与现有奖项相同的行会修改该奖项。",
  );
  openDialog({ title: importTiersLabel, text, size: "xl" }, (close) => (
    <FileImport<ReadOptions, ImportTiersMutation["result"]>
      runImport={(input) => mutateAndRefetch(ImportTiersDocument, { ...input, activityId })}
      listAnswers={listAnswers}
      renderPreview={(preview) => <TierPreview {...preview} />}
      onDone={close}
    />
  ));
}

function TierPreview({ tiers, ignoredColumns }: ImportTiersMutation["result"]) {
  return (
    <>
      <SampleTable
        headers={[commonLabels.tier, commonLabels.prize, t("Seats", "名额"), roundSizeLabel, commonLabels.status]}
        rows={tiers.map((tier) => [
          tier.row,
          joinParts(tier.name, tier.openToPreviousWinners && bonusLabel),
          joinParts(tier.prizeName, !tier.isNewPrize && t("in the catalogue", "奖品库已有")),
          tier.quantity,
          tier.roundSize ?? t("All", "全部"),
          actionLabels[tier.action],
        ])}
      />
      {ignoredColumns.length > 0 && (
        <Text size="sm">{t("Columns that are not read: ", "未读取的列：") + ignoredColumns.join(", ")}</Text>
      )}
    </>
  );
}
