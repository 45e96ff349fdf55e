import { BarChart, LineChart } from "@mantine/charts";
import { Group, SegmentedControl } from "@mantine/core";
import { useState } from "react";
import { formatDate, formatNumber, language } from "../../shared/i18n";
import {
  ActiveMemberCountsDocument,
  HeadCountsDocument,
  RetentionDocument,
  type Period,
  type RetentionBasis,
  type RetentionQuery,
} from "../generated";
import {
  addDays,
  DataTable,
  EmptyState,
  Page,
  Panel,
  QueryFallback,
  StatList,
  t,
  toSelectOptions,
  useSite,
  useUncachedQuery,
  type Column,
} from "../kit";

const periodLabels: Record<Period, string> = {
  DAY: t("Daily", "按日"),
  WEEK: t("Weekly", "按周"),
  MONTH: t("Monthly", "按月"),
};
const dayCountByPeriod: Record<Period, number> = { DAY: 30, WEEK: 182, MONTH: 365 };
const basisLabels: Record<RetentionBasis, string> = {
  NEW: t("New members", "新会员"),
  ACTIVE: t("All who signed", "全部签到会员"),
};

const dayOffsets = [1, 2, 3, 4, 5, 6, 7, 14, 21, 30];
const formatPercent = (ratio: number) => ratio.toLocaleString(language, { style: "percent" });
const formatDayOffset = (day: number) => t(`Day ${day}`, `第 ${day} 天`);

export default function Insights() {
  const { today } = useSite();
  const { data } = useUncachedQuery(ActiveMemberCountsDocument, { today });
  return (
    <Page
      title={t("Insights", "数据")}
      description={t("How many members sign in, and how many come back.", "有多少会员签到，又有多少会回来。")}
    >
      <StatList
        stats={[
          [t("Today", "今日签到"), data?.day[0]?.count ?? "…"],
          [t("This week", "本周活跃"), data?.week[0]?.count ?? "…"],
          [t("This month", "本月活跃"), data?.month[0]?.count ?? "…"],
        ]}
      />
      <SignIns today={today} />
      <Retention today={today} />
    </Page>
  );
}

function SignIns({ today }: { today: string }) {
  const [period, setPeriod] = useState<Period>("DAY");
  const { data, error } = useUncachedQuery(HeadCountsDocument, {
    from: addDays(today, 1 - dayCountByPeriod[period]),
    to: today,
    per: period,
  });
  const dateFormat =
    period === "MONTH" ? ({ year: "numeric", month: "short" } as const) : ({ month: "short", day: "numeric" } as const);
  return (
    <Panel title={t("Members who signed in", "签到人数")}>
      <Group>
        <SegmentedControl
          size="xs"
          data={toSelectOptions(periodLabels)}
          value={period}
          onChange={(value) => setPeriod(value as Period)}
        />
      </Group>
      {!data || error ? (
        <QueryFallback error={error} />
      ) : data.headCounts.some(({ count }) => count > 0) ? (
        <BarChart
          h={240}
          data={data.headCounts.map(({ from, count }) => ({ date: formatDate(from, dateFormat), count }))}
          dataKey="date"
          series={[{ name: "count", label: t("Members", "人数"), color: "brand.5" }]}
          valueFormatter={formatNumber}
          yAxisProps={{ allowDecimals: false }}
        />
      ) : (
        <EmptyState>
          {t(
            "Nobody signed in during this time. The chart fills in as members do.",
            "这段时间没有人签到。有会员签到后图表会自动更新。",
          )}
        </EmptyState>
      )}
    </Panel>
  );
}

type RetentionRow = RetentionQuery["retention"][number];

/** Returns the retention rate at each of dayOffsets, over the rows that are old enough to have a count for it. */
function computeRetentionCurve(rows: RetentionRow[]) {
  return dayOffsets.flatMap((day, index) => {
    const measuredRows = rows.filter(({ returns }) => returns[index]?.count != null);
    const cohortSize = measuredRows.reduce((sum, row) => sum + row.size, 0);
    const returnedCount = measuredRows.reduce((sum, row) => sum + (row.returns[index]?.count ?? 0), 0);
    return cohortSize > 0 ? [{ day: formatDayOffset(day), share: returnedCount / cohortSize }] : [];
  });
}

function createRateColumn(day: number): Column<RetentionRow> {
  return [
    formatDayOffset(day),
    ({ returns }) => {
      const rate = returns.find((cell) => cell.day === day)?.rate ?? null;
      return (
        rate !== null && (
          <span style={{ padding: "3px 8px", borderRadius: 4, background: `rgb(122 82 228 / ${rate / 2})` }}>
            {formatPercent(rate)}
          </span>
        )
      );
    },
  ];
}

function Retention({ today }: { today: string }) {
  const [basis, setBasis] = useState<RetentionBasis>("NEW");
  const { data, error } = useUncachedQuery(RetentionDocument, {
    from: addDays(today, -60),
    to: addDays(today, -1),
    days: dayOffsets,
    basis,
  });
  const rows = data?.retention.filter(({ size }) => size > 0) ?? [];
  return (
    <Panel
      title={t("Retention", "留存")}
      description={t(
        "Of each day's members in the last 60 days, the share who signed in again so many days later.",
        "近 60 天里，每天的会员在若干天后再次签到的比例。",
      )}
    >
      <Group>
        <SegmentedControl
          size="xs"
          data={toSelectOptions(basisLabels)}
          value={basis}
          onChange={(value) => setBasis(value as RetentionBasis)}
        />
      </Group>
      {rows.length > 0 && (
        <LineChart
          h={220}
          data={computeRetentionCurve(rows)}
          dataKey="day"
          curveType="linear"
          series={[{ name: "share", label: t("Came back", "留存率"), color: "brand.6" }]}
          valueFormatter={formatPercent}
          yAxisProps={{ domain: [0, 1] }}
          xAxisProps={{ padding: { left: 16, right: 24 } }}
        />
      )}
      {!data || error ? (
        <QueryFallback error={error} />
      ) : (
        <DataTable
          rows={rows.toReversed().slice(0, 14)}
          emptyText={t("Come back a day after the first sign-ins.", "首批会员签到的次日即可看到留存。")}
          columns={[
            [t("Date", "日期"), ({ date }) => formatDate(date)],
            [t("Members", "人数"), ({ size }) => formatNumber(size)],
            ...[1, 2, 3, 7, 14].map(createRateColumn),
          ]}
        />
      )}
    </Panel>
  );
}
