import { AreaChart, BarChart } from "@mantine/charts";
import { formatNumber, language } from "../../shared/i18n";
import { ledgerKindLabels } from "../checkins/Ledger";
import { ExportPointsReportDocument, PointsReportDocument } from "../generated";
import { DataTable, EmptyState, fetchQuery, Panel, QueryFallback, StatList, t } from "../kit";
import { chartProps, createExportActions, IncompleteNotice, useReport } from "./common";
import { formatPeriod, type ReportRange } from "./range";

/** sign is the direction in which a flow changes the outstanding points. */
const flows = [
  { name: "issued", label: t("Issued", "发放"), color: "brand.5", sign: 1 },
  { name: "spent", label: t("Spent", "消费"), color: "orange.6", sign: -1 },
  { name: "refunded", label: t("Refunded", "退还"), color: "teal.6", sign: 1 },
  { name: "expired", label: t("Expired", "过期"), color: "gray.5", sign: -1 },
  { name: "reversed", label: t("Reversed", "撤回"), color: "pink.7", sign: -1 },
] as const;

const outstandingLabel = t("Outstanding", "结余");
const noEntriesText = t("No points were earned or spent on these days.", "这段时间没有积分变动。");
const formatUnlessZero = (amount: number) => (amount === 0 ? "–" : formatNumber(amount));
/** A statistic's tile fits about seven characters. */
const formatStat = (amount: number) =>
  Math.abs(amount) < 1e6
    ? amount
    : amount.toLocaleString(language, { notation: "compact", maximumSignificantDigits: 4 });

export function Points({ range }: { range: ReportRange }) {
  const { report, error } = useReport(PointsReportDocument, range);
  if (!report) return <QueryFallback error={error} />;

  const { total, periods } = report;
  const chartData = periods.map((period) => ({
    ...period,
    ...Object.fromEntries(flows.map(({ name, sign }) => [name, period[name] && sign * period[name]])),
    label: formatPeriod(period.from, range.per),
  }));
  return (
    <>
      {!report.complete && <IncompleteNotice />}
      <StatList
        stats={[
          ...flows.map(({ name, label }): [string, number | string] => [label, formatStat(total[name])]),
          [outstandingLabel, formatStat(total.outstanding)],
        ]}
      />
      <Panel
        title={t("Points in and out", "积分收支")}
        actions={createExportActions(
          "PointsReport.export",
          async (format) => (await fetchQuery(ExportPointsReportDocument, { ...range, format })).pointsReport.export,
        )}
      >
        {total.kinds.length > 0 ? (
          <BarChart
            {...chartProps}
            h={300}
            type="stacked"
            barChartProps={{ stackOffset: "sign" }}
            withLegend
            data={chartData}
            series={flows.map(({ name, label, color }) => ({ name, label, color }))}
          />
        ) : (
          <EmptyState>{noEntriesText}</EmptyState>
        )}
      </Panel>
      <Panel
        title={t("Outstanding points", "结余积分")}
        description={t(
          `What all members hold: ${formatNumber(total.outstanding)} at the end, of which ${formatNumber(total.pending)} are pending.`,
          `全体会员持有的积分：期末共 ${formatNumber(total.outstanding)}，其中 ${formatNumber(total.pending)} 待生效。`,
        )}
      >
        <AreaChart
          {...chartProps}
          h={200}
          curveType="linear"
          withDots={periods.length === 1}
          xAxisProps={{ padding: { left: 16, right: 24 } }}
          data={chartData}
          series={[{ name: "outstanding", label: outstandingLabel, color: "brand.6" }]}
        />
      </Panel>
      <Panel title={t("By kind", "按类型")}>
        <DataTable
          rows={total.kinds.toSorted((a, b) => b.added + b.removed - a.added - a.removed)}
          emptyText={noEntriesText}
          columns={[
            [t("Kind", "类型"), ({ kind }) => ledgerKindLabels[kind]],
            [t("Entries", "笔数"), ({ entryCount }) => formatNumber(entryCount)],
            [t("Added", "增加"), ({ added }) => formatUnlessZero(added)],
            [t("Removed", "减少"), ({ removed }) => formatUnlessZero(removed)],
          ]}
        />
      </Panel>
    </>
  );
}
