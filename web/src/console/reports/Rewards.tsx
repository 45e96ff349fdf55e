import { formatNumber } from "../../shared/i18n";
import {
  ExportShopReportDocument,
  ExportWheelReportDocument,
  ExportWheelSlicesDocument,
  ShopReportDocument,
  WheelReportDocument,
} from "../generated";
import { DataTable, DetailText, fetchQuery, Panel, QueryFallback, t, useUncachedQuery } from "../kit";
import { createExportActions, formatRatio } from "./common";
import { CountChart } from "./CountChart";
import type { ReportRange } from "./range";

const pointsSpentLabel = t("Points spent", "消耗积分");
const noSpinsText = t("Nobody spun a wheel on these days.", "这段时间没有人转转盘。");

export const Rewards = ({ range }: { range: ReportRange }) => (
  <>
    <Shop range={range} />
    <Wheels range={range} />
  </>
);

function Shop({ range }: { range: ReportRange }) {
  const { data, error } = useUncachedQuery(ShopReportDocument, range);
  if (!data || error) return <QueryFallback error={error} />;
  const items = data.shopReport.items.toSorted((a, b) => b.orderCount - a.orderCount);
  return (
    <Panel
      title={t("Shop orders", "商城订单")}
      actions={createExportActions(
        "ShopReport.export",
        async (format) => (await fetchQuery(ExportShopReportDocument, { ...range, format })).shopReport.export,
      )}
    >
      <CountChart
        periods={data.shopReport.periods}
        per={range.per}
        series={items.map(({ name, orderCounts }) => ({ label: name, counts: orderCounts }))}
      />
      <DataTable
        rows={items}
        emptyText={t("Nothing was ordered on these days.", "这段时间没有订单。")}
        columns={[
          [t("Item", "商品"), ({ name }) => name],
          [t("Orders", "订单数"), ({ orderCount }) => formatNumber(orderCount)],
          [pointsSpentLabel, ({ pointsSpent }) => formatNumber(pointsSpent)],
          [t("Cancelled", "已取消"), ({ cancelledCount }) => formatNumber(cancelledCount)],
        ]}
      />
    </Panel>
  );
}

function Wheels({ range }: { range: ReportRange }) {
  const { data, error } = useUncachedQuery(WheelReportDocument, range);
  if (!data || error) return <QueryFallback error={error} />;
  const { from, to } = range;
  const wheels = data.wheelReport.wheels.toSorted((a, b) => b.spinCount - a.spinCount);
  return (
    <>
      <Panel
        title={t("Wheel spins", "转盘次数")}
        description={t("Spins are dated by the site's calendar.", "按站点时区的日期统计。")}
        actions={createExportActions(
          "WheelReport.export",
          async (format) => (await fetchQuery(ExportWheelReportDocument, { ...range, format })).wheelReport.export,
        )}
      >
        <CountChart
          periods={data.wheelReport.periods}
          per={range.per}
          series={wheels.map(({ name, spinCounts }) => ({ label: name, counts: spinCounts }))}
        />
        <DataTable
          rows={wheels}
          emptyText={noSpinsText}
          columns={[
            [t("Wheel", "转盘"), ({ name }) => name],
            [t("Spins", "次数"), ({ spinCount }) => formatNumber(spinCount)],
            [t("Paid spins", "付费次数"), ({ paidSpinCount }) => formatNumber(paidSpinCount)],
            [pointsSpentLabel, ({ pointsSpent }) => formatNumber(pointsSpent)],
            [t("Points won", "中奖积分"), ({ pointsWon }) => formatNumber(pointsWon)],
          ]}
        />
      </Panel>
      {wheels.length > 0 && (
        <Panel
          title={t("What was won", "中奖分布")}
          description={t(
            "A spin that lands on a slice that cannot be won gives the fallback.",
            "转到不可中的奖项时，发放保底奖项。",
          )}
          actions={createExportActions(
            "WheelReport.slicesExport",
            async (format) =>
              (await fetchQuery(ExportWheelSlicesDocument, { from, to, format })).wheelReport.slicesExport,
          )}
        >
          <DataTable
            rows={wheels.flatMap((wheel) => wheel.slices.map((slice) => ({ ...slice, wheel })))}
            emptyText={noSpinsText}
            columns={[
              [t("Slice", "奖项"), ({ label, wheel }) => <DetailText detail={wheel.name}>{label}</DetailText>],
              [t("Landed on", "转到次数"), ({ sampledCount }) => formatNumber(sampledCount)],
              [t("Given", "发放次数"), ({ givenCount }) => formatNumber(givenCount)],
              [t("Share", "占比"), ({ givenCount, wheel }) => formatRatio(givenCount, wheel.spinCount)],
            ]}
          />
        </Panel>
      )}
    </>
  );
}
