import { Group, NativeSelect, SegmentedControl, TextInput } from "@mantine/core";
import { useState } from "react";
import { formatDate } from "../../shared/i18n";
import type { Period } from "../generated";
import { addDays, commonLabels, countDays, t, toSelectOptions } from "../kit";

/** The arguments that every dated report takes. */
export type ReportRange = Record<"from" | "to", string> & { per: Period };

const maxDayCount = 1100;

const periodLabels: Record<Period, string> = {
  DAY: t("By day", "按日"),
  WEEK: t("By week", "按周"),
  MONTH: t("By month", "按月"),
};

const getMonthStart = (date: string) => `${date.slice(0, 7)}-01`;

export const getDefaultRange = (today: string): ReportRange => ({ from: addDays(today, -29), to: today, per: "DAY" });

function listPresets(today: string): [label: string, range: ReportRange][] {
  const lastMonthEnd = addDays(getMonthStart(today), -1);
  return [
    [t("Last 30 days", "最近 30 天"), getDefaultRange(today)],
    [t("Last 90 days", "最近 90 天"), { from: addDays(today, -89), to: today, per: "WEEK" }],
    [t("Last 365 days", "最近 365 天"), { from: addDays(today, -364), to: today, per: "MONTH" }],
    [t("This month", "本月"), { from: getMonthStart(today), to: today, per: "DAY" }],
    [t("Last month", "上月"), { from: getMonthStart(lastMonthEnd), to: lastMonthEnd, per: "DAY" }],
  ];
}

function findRangeError({ from, to }: ReportRange) {
  const dayCount = countDays(from, to);
  if (dayCount > maxDayCount) return t(`Choose at most ${maxDayCount} days.`, `最多选择 ${maxDayCount} 天。`);
  return dayCount >= 1 ? null : t("Choose a last day on or after the first.", "结束日期不能早于开始日期。");
}

interface RangeInputsProps {
  today: string;
  initialRange: ReportRange;
  hasPeriods: boolean;
  /** Is called only with a valid range. */
  onChange: (range: ReportRange) => void;
}

export function RangeInputs({ today, initialRange, hasPeriods, onChange }: RangeInputsProps) {
  const [draft, setDraft] = useState(initialRange);
  const updateDraft = (changes: Partial<ReportRange>) => {
    const range = { ...draft, ...changes };
    setDraft(range);
    if (!findRangeError(range)) onChange(range);
  };
  const presets = listPresets(today);
  const presetIndex = presets.findIndex(([, { from, to }]) => from === draft.from && to === draft.to);
  return (
    <Group gap="xs" align="start">
      <NativeSelect
        aria-label={t("Date range", "日期范围")}
        value={presetIndex}
        onChange={({ currentTarget }) => updateDraft(presets[Number(currentTarget.value)]?.[1] ?? {})}
      >
        {presets.map(([label], index) => (
          <option key={label} value={index}>
            {label}
          </option>
        ))}
        {presetIndex < 0 && <option value={-1}>{t("Custom", "自定义")}</option>}
      </NativeSelect>
      <Group gap="xs" align="start" wrap="nowrap">
        {(["from", "to"] as const).map((bound) => (
          <TextInput
            key={bound}
            type="date"
            w={160}
            aria-label={commonLabels[bound]}
            value={draft[bound]}
            error={bound === "to" && findRangeError(draft)}
            onChange={({ currentTarget }) => updateDraft({ [bound]: currentTarget.value })}
          />
        ))}
      </Group>
      {hasPeriods && (
        <SegmentedControl
          data={toSelectOptions(periodLabels)}
          value={draft.per}
          onChange={(per) => updateDraft({ per: per as Period })}
        />
      )}
    </Group>
  );
}

/** Formats a period's first day for a chart's axis. */
export const formatPeriod = (from: string, per: Period) =>
  formatDate(from, per === "MONTH" ? { year: "numeric", month: "short" } : { month: "short", day: "numeric" });
