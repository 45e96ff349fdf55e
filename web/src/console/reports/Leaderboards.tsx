import { BarChart } from "@mantine/charts";
import { Group, SegmentedControl } from "@mantine/core";
import { useState } from "react";
import { formatCount, formatNumber } from "../../shared/i18n";
import { leaderboardLabels } from "../../shared/leaderboards";
import { MemberLink } from "../checkins/memberColumns";
import {
  ExportStreakReportDocument,
  LeaderboardDocument,
  StreakReportDocument,
  type LeaderboardKind,
} from "../generated";
import { EmptyState, fetchQuery, PagedTable, Panel, QueryFallback, t, toSelectOptions, useUncachedQuery } from "../kit";
import { chartProps, createExportActions } from "./common";

export const Leaderboards = () => (
  <>
    <Streaks />
    <Leaderboard />
  </>
);

function formatBucket(minDays: number, maxDays: number | null) {
  if (maxDays === null) return `${minDays}+`;
  return minDays === maxDays ? String(minDays) : `${minDays}–${maxDays}`;
}

function Streaks() {
  const { data, error } = useUncachedQuery(StreakReportDocument, {});
  if (!data || error) return <QueryFallback error={error} />;
  const { memberCount, buckets } = data.streakReport;
  return (
    <Panel
      title={t("Current streaks", "当前连签分布")}
      description={t(
        `${formatCount(memberCount, "member")} with a streak, by its length in days.`,
        `共 ${formatNumber(memberCount)} 位会员正在连签，按天数分组。`,
      )}
      actions={createExportActions(
        "StreakReport.export",
        async (format) => (await fetchQuery(ExportStreakReportDocument, { format })).streakReport.export,
      )}
    >
      {memberCount > 0 ? (
        <BarChart
          {...chartProps}
          data={buckets.map((bucket) => ({ ...bucket, label: formatBucket(bucket.minDays, bucket.maxDays) }))}
          series={[{ name: "memberCount", label: t("Members", "人数"), color: "brand.5" }]}
        />
      ) : (
        <EmptyState>{t("Nobody has a streak now.", "目前没有人在连签。")}</EmptyState>
      )}
    </Panel>
  );
}

function Leaderboard() {
  const [by, setBy] = useState<LeaderboardKind>("STREAK");
  return (
    <Panel
      title={t("Leaderboards", "排行榜")}
      description={t(
        "Points are those earned, so spending lowers no rank. Members see only each other's names, which are masked if they came from a token.",
        "按获得的积分排名，消费不影响名次。会员之间只能看到昵称，来自登录令牌的姓名会部分隐藏。",
      )}
    >
      <Group>
        <SegmentedControl
          size="xs"
          data={toSelectOptions(leaderboardLabels)}
          value={by}
          onChange={(value) => setBy(value as LeaderboardKind)}
        />
      </Group>
      <PagedTable
        query={LeaderboardDocument}
        variables={{ by }}
        selectConnection={(data) => data.leaderboard.entries}
        emptyText={t("Nobody is ranked yet.", "还没有人上榜。")}
        columns={[
          [t("Rank", "名次"), ({ rank }) => formatNumber(rank)],
          [t("Member", "会员"), ({ member }) => member && <MemberLink {...member} />],
          [by === "STREAK" ? t("Days", "天数") : t("Points", "积分"), ({ score }) => formatNumber(score)],
        ]}
      />
    </Panel>
  );
}
