import { formatCount, formatDate, formatNumber } from "../../shared/i18n";
import {
  ImportBalanceFileDocument,
  ImportSignInFileDocument,
  type ImportBalanceFileInput,
  type ImportSignInFileInput,
} from "../generated";
import { encodingLabels, mutateAndRefetch, notifySuccess, openDialog, StatList, t } from "../kit";
import { FileImport, SampleTable, type ListAnswers } from "./FileImport";

const listFileAnswers: ListAnswers<ImportBalanceFileInput> = (field, { sheets }) => {
  switch (field) {
    case "encoding":
      return Object.entries(encodingLabels).map(([encoding, label]) => [label, { encoding: encoding || null }]);
    case "sheet":
      return sheets?.split(", ").map((sheet) => [sheet, { sheet }]);
    case "includeHiddenRows":
      return [
        [t("Leave them out", "不导入"), { includeHiddenRows: false }],
        [t("Import them too", "一并导入"), { includeHiddenRows: true }],
      ];
  }
};

const listSignInAnswers: ListAnswers<ImportSignInFileInput> = (field, parameters) => {
  switch (field) {
    case "dateOrder":
      return [
        [t("The day", "日在前"), { dateOrder: "DMY" }],
        [t("The month", "月在前"), { dateOrder: "MDY" }],
      ];
    case "timeZone":
      return [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])].map((timeZone) => [timeZone, { timeZone }]);
    case "dateColumn":
      return parameters.columns?.split(", ").map((dateColumn) => [dateColumn, { dateColumn }]);
    case "statusColumn":
      return [
        [t("Yes, skip such rows", "是，跳过这些行"), { statusColumn: parameters.column }],
        [t("No, import every row", "不是，全部导入"), { importAllRows: true }],
      ];
    default:
      return listFileAnswers(field, parameters);
  }
};

export function openHistoryImport() {
  const text = t(
    "One row for each member and day. Imported days count in streaks and campaigns, and pay only the gifts of campaigns that they complete. Importing a file again changes nothing.",
    "每位会员每天一行。导入的日期计入连签和签到活动，仅发放因此达成的活动奖励。重复导入同一文件不会产生变化。",
  );
  openDialog({ title: t("Import sign-in history", "导入签到记录"), text, size: "44rem" }, (close) => (
    <FileImport
      runImport={async (input) => (await mutateAndRefetch(ImportSignInFileDocument, input)).summary}
      listAnswers={listSignInAnswers}
      renderPreview={(summary) => (
        <>
          <StatList
            stats={[
              [t("Members", "会员"), summary.memberCount],
              [t("Rows", "行数"), summary.rowCount],
              [t("New days", "新增天数"), summary.newDayCount],
              [t("Skipped rows", "跳过的行"), summary.skippedRowCount],
            ]}
          />
          <SampleTable
            headers={[summary.memberColumn, summary.dateColumn]}
            rows={summary.sample.map(({ row, memberId, date }) => [row, memberId, formatDate(date)])}
          />
        </>
      )}
      onDone={({ newDayCount }) => {
        notifySuccess(t(`Imported ${formatCount(newDayCount, "new day")}.`, `已导入 ${newDayCount} 天。`));
        close();
      }}
    />
  ));
}

export function openBalanceImport() {
  const text = t(
    "One row for each member, with the points that they bring. A corrected file changes only the differences.",
    "每位会员一行，填写其原有积分。再次导入更正后的文件，只会调整差额。",
  );
  openDialog({ title: t("Import opening balances", "导入期初积分"), text, size: "44rem" }, (close) => (
    <FileImport
      runImport={async (input) => (await mutateAndRefetch(ImportBalanceFileDocument, input)).summary}
      listAnswers={listFileAnswers}
      renderPreview={(summary) => (
        <>
          <StatList
            stats={[
              [t("Members", "会员"), summary.memberCount],
              [t("New or corrected", "新增或更正"), summary.changedCount],
              [t("Change in points", "积分变动"), summary.pointChange],
            ]}
          />
          <SampleTable
            headers={[summary.memberColumn, summary.balanceColumn]}
            rows={summary.sample.map(({ row, memberId, balance }) => [row, memberId, formatNumber(balance)])}
          />
        </>
      )}
      onDone={({ changedCount }) => {
        notifySuccess(t(`Imported ${formatCount(changedCount, "balance")}.`, `已导入 ${changedCount} 位会员的积分。`));
        close();
      }}
    />
  ));
}
