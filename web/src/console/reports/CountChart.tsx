import { BarChart } from "@mantine/charts";
import type { Period } from "../generated";
import { t } from "../kit";
import { chartProps } from "./common";
import { formatPeriod } from "./range";

const seriesColors = ["brand.5", "orange.6", "teal.6", "pink.7", "blue.4", "gray.6"];

interface CountChartProps {
  periods: { from: string }[];
  per: Period;
  /** Each has one count for each of periods. */
  series: { label: string; counts: number[] }[];
}

/** Stacks the non-empty series, and sums those that exceed the colors into one. Renders nothing if all are empty. */
export function CountChart({ periods, per, series }: CountChartProps) {
  const charted = series.filter(({ counts }) => counts.some((count) => count > 0));
  if (charted.length === 0) return null;
  if (charted.length > seriesColors.length) {
    const others = charted.splice(seriesColors.length - 1);
    charted.push({
      label: t("Others", "其他"),
      counts: periods.map((_, index) => others.reduce((sum, { counts }) => sum + (counts[index] ?? 0), 0)),
    });
  }
  return (
    <BarChart
      {...chartProps}
      type="stacked"
      withLegend
      data={periods.map(({ from }, periodIndex) => ({
        ...Object.fromEntries(charted.map(({ counts }, index) => [`series${index}`, counts[periodIndex]])),
        label: formatPeriod(from, per),
      }))}
      series={charted.map(({ label }, index) => ({ name: `series${index}`, label, color: seriesColors[index] }))}
    />
  );
}
