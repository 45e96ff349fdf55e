import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { Alert } from "@mantine/core";
import { useState } from "react";
import { formatNumber, language } from "../../shared/i18n";
import type { ReportFileFragment, SpreadsheetFormat } from "../generated";
import { downloadExport, pollIntervalMs, t, useUncachedQuery, type Action, type Requirement } from "../kit";

export const formatRatio = (count: number, total: number) =>
  total > 0 ? (count / total).toLocaleString(language, { style: "percent", maximumFractionDigits: 1 }) : "–";

/** The props that every chart shares. Compact ticks keep large values within the axis. */
export const chartProps = {
  h: 260,
  dataKey: "label",
  valueFormatter: formatNumber,
  yAxisProps: {
    allowDecimals: false,
    tickFormatter: (value: number) => value.toLocaleString(language, { notation: "compact", maximumFractionDigits: 2 }),
  },
};

/** Returns an action for each file format. */
export const createExportActions = (
  requires: Requirement,
  fetchFile: (format: SpreadsheetFormat) => Promise<ReportFileFragment>,
): Action[] => [
  { label: t("Export", "导出"), requires, run: async () => downloadExport(await fetchFile("XLSX")) },
  { label: t("Export as CSV", "导出为 CSV"), requires, run: async () => downloadExport(await fetchFile("CSV")) },
];

/** Runs a query whose root field is aliased as `report`, and repeats it until the report is complete. */
export function useReport<Report extends { complete: boolean }, Variables extends OperationVariables>(
  query: TypedDocumentNode<{ report: Report }, Variables>,
  variables: NoInfer<Variables>,
) {
  const [isPolling, setIsPolling] = useState(false);
  const { data, error } = useUncachedQuery(query, variables, isPolling ? pollIntervalMs : 0);
  if (data?.report.complete === isPolling) setIsPolling(!isPolling);
  return { report: error ? undefined : data?.report, error };
}

export const IncompleteNotice = () => (
  <Alert color="yellow">
    {t(
      "These figures are still being brought up to date. They will refresh by themselves. If this lasts, ask an admin to check the dead letters.",
      "数据仍在统计中，完成后会自动刷新。如长时间未完成，请管理员检查死信。",
    )}
  </Alert>
);
