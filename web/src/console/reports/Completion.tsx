import { Progress } from "@mantine/core";
import { formatCount, formatNumber } from "../../shared/i18n";
import {
  CampaignReportDocument,
  ExportCampaignReportDocument,
  ExportTaskReportDocument,
  TaskReportDocument,
} from "../generated";
import {
  DataTable,
  DetailText,
  fetchQuery,
  formatDateRange,
  joinParts,
  Panel,
  QueryFallback,
  t,
  useUncachedQuery,
} from "../kit";
import { createExportActions, formatRatio, IncompleteNotice, useReport } from "./common";
import { CountChart } from "./CountChart";
import type { ReportRange } from "./range";

export const Completion = ({ range }: { range: ReportRange }) => (
  <>
    <Tasks range={range} />
    <Campaigns range={range} />
  </>
);

function Tasks({ range }: { range: ReportRange }) {
  const { report, error } = useReport(TaskReportDocument, range);
  if (!report) return <QueryFallback error={error} />;

  const totals = report.tasks.toSorted((a, b) => b.completionCount - a.completionCount);
  return (
    <Panel
      title={t("Tasks", "任务")}
      description={t("A task counts as completed when its reward is paid.", "奖励发放后即计为完成。")}
      actions={createExportActions(
        "TaskReport.export",
        async (format) => (await fetchQuery(ExportTaskReportDocument, { ...range, format })).taskReport.export,
      )}
    >
      {!report.complete && <IncompleteNotice />}
      <CountChart
        periods={report.periods}
        per={range.per}
        series={totals.map(({ task, completionCounts }) => ({ label: task.title, counts: completionCounts }))}
      />
      <DataTable
        rows={totals}
        emptyText={t("There are no tasks yet.", "还没有任务。")}
        columns={[
          [t("Task", "任务"), ({ task }) => task.title],
          [t("Completions", "完成次数"), ({ completionCount }) => formatNumber(completionCount)],
        ]}
      />
    </Panel>
  );
}

function Campaigns({ range: { from, to } }: { range: ReportRange }) {
  const { data, error } = useUncachedQuery(CampaignReportDocument, { from, to });
  if (!data || error) return <QueryFallback error={error} />;
  return (
    <Panel
      title={t("Campaigns", "签到活动")}
      description={t(
        "Those that overlap these days, each counted whole. Whoever signed one of its days took part.",
        "与所选日期有交集的活动，按整个活动期统计。活动期内签到过即算参与。",
      )}
      actions={createExportActions(
        "CampaignReport.export",
        async (format) => (await fetchQuery(ExportCampaignReportDocument, { from, to, format })).campaignReport.export,
      )}
    >
      <DataTable
        rows={data.campaignReport.campaigns.toReversed()}
        emptyText={t("No campaign ran on these days.", "这段时间没有签到活动。")}
        columns={[
          [
            t("Campaign", "活动"),
            ({ campaign: { title, startsOn, endsOn, cancelled } }) => (
              <DetailText detail={joinParts(formatDateRange(startsOn, endsOn), cancelled && t("Cancelled", "已取消"))}>
                {title}
              </DetailText>
            ),
          ],
          [t("Took part", "参与人数"), ({ participantCount }) => formatNumber(participantCount)],
          [
            t("Completed", "完成情况"),
            ({ campaign: { days, steps }, participantCount, qualifierCount }) => (
              <div>
                {(steps.length > 0 ? steps : [{ days, qualifierCount }]).map((step) => (
                  <CompletionBar
                    key={step.days}
                    days={step.days}
                    count={step.qualifierCount}
                    total={participantCount}
                  />
                ))}
              </div>
            ),
          ],
        ]}
      />
    </Panel>
  );
}

function CompletionBar({ days, count, total }: Record<"days" | "count" | "total", number>) {
  const label = t(
    `${formatCount(days, "day")}: ${formatCount(count, "member")}`,
    `满 ${days} 天：${formatNumber(count)} 人`,
  );
  return (
    <div>
      {label} ({formatRatio(count, total)})
      <Progress aria-label={label} miw={140} mb={6} value={total > 0 ? (100 * count) / total : 0} />
    </div>
  );
}
