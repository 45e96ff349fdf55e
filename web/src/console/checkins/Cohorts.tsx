import { Checkbox, Group, TextInput } from "@mantine/core";
import { useState } from "react";
import { useLocation } from "wouter";
import { formatCount, formatNumber } from "../../shared/i18n";
import {
  AddParticipantsFromCohortDocument,
  CohortCountDocument,
  CohortMembersDocument,
  type CohortFilter,
} from "../generated";
import {
  addDays,
  commonLabels,
  countDays,
  EmptyState,
  IntegerInput,
  Page,
  PagedTable,
  Panel,
  QueryFallback,
  runMutation,
  t,
  useSite,
  useUncachedQuery,
} from "../kit";
import { createCohortActions } from "./cohortActions";
import { CohortGifts } from "./CohortGifts";
import { memberColumns } from "./memberColumns";
import { createPoolAction } from "./poolAction";

const maxDates = 1100;

const criteria = [
  ["allOf", t("Signed in on every day", "每天都签到")],
  ["anyOf", t("Signed in on any day", "任意一天签到")],
  ["atLeast", t("Signed in on some days", "至少签到若干天")],
  ["noneOf", t("Signed in on no day", "一天都没签到")],
] as const;

interface DateRange {
  enabled: boolean;
  from: string;
  to: string;
}

/** Returns the dates from `from` to `to` inclusive, or undefined unless their count is between 1 and maxDates. */
function listDates({ from, to }: DateRange) {
  const length = countDays(from, to);
  return length >= 1 && length <= maxDates ? Array.from({ length }, (_, index) => addDays(from, index)) : undefined;
}

export default function Cohorts() {
  const { today } = useSite();
  const defaultRange = { enabled: false, from: addDays(today, -6), to: today };
  const [ranges, setRanges] = useState({
    allOf: defaultRange,
    anyOf: { ...defaultRange, enabled: true },
    atLeast: defaultRange,
    noneOf: { ...defaultRange, from: today },
  });
  const [count, setCount] = useState<number | "">(3);

  const listEnabledDates = (range: DateRange) => (range.enabled ? listDates(range) : undefined);
  const [allOf, anyOf, atLeastDates, noneOf] = criteria.map(([criterion]) => listEnabledDates(ranges[criterion]));
  const isComplete =
    Object.values(ranges).every((range) => !range.enabled || listEnabledDates(range)) &&
    (allOf ?? anyOf ?? atLeastDates);

  return (
    <Page
      title={t("Cohorts", "人群")}
      description={t(
        "Find members by the days that they signed, then export them, give them a gift or draw among them.",
        "按签到日期筛选会员，并可导出、发放奖励或在其中抽奖。",
      )}
    >
      <Panel
        title={t("Members who", "筛选条件")}
        description={t("They have to match every line that is ticked.", "须同时满足所有勾选的条件。")}
      >
        {criteria.map(([criterion, label]) => {
          const range = ranges[criterion];
          const updateRange = (patch: Partial<DateRange>) =>
            setRanges({ ...ranges, [criterion]: { ...range, ...patch } });
          return (
            <Group key={criterion} role="group" aria-label={label} gap="xs" mih={36}>
              <Checkbox
                w={210}
                label={label}
                checked={range.enabled}
                onChange={(event) => updateRange({ enabled: event.currentTarget.checked })}
              />
              {range.enabled && (
                <>
                  <Group gap="xs" wrap="nowrap" align="baseline">
                    <TextInput
                      type="date"
                      aria-label={commonLabels.from}
                      value={range.from}
                      onChange={(event) => updateRange({ from: event.currentTarget.value })}
                    />
                    –
                    <TextInput
                      type="date"
                      aria-label={commonLabels.to}
                      value={range.to}
                      error={
                        !listDates(range) &&
                        t(`Choose 1 to ${formatNumber(maxDates)} days.`, `请选择 1 至 ${maxDates} 天。`)
                      }
                      onChange={(event) => updateRange({ to: event.currentTarget.value })}
                    />
                  </Group>
                  {criterion === "atLeast" && (
                    <IntegerInput
                      w={180}
                      min={1}
                      aria-label={t("Fewest days", "最少天数")}
                      leftSection={t("at least", "至少")}
                      leftSectionWidth={72}
                      rightSection={t("days", "天")}
                      rightSectionWidth={48}
                      value={count}
                      onChange={setCount}
                    />
                  )}
                </>
              )}
            </Group>
          );
        })}
      </Panel>
      {isComplete ? (
        <CohortResult
          filter={{ allOf, anyOf, noneOf, atLeast: atLeastDates && { of: atLeastDates, count: Number(count) } }}
        />
      ) : (
        <EmptyState>
          {t(
            "Tick at least one of the first three lines, and give each line its dates.",
            "请至少勾选前三项中的一项，并填好日期。",
          )}
        </EmptyState>
      )}
      <CohortGifts />
    </Page>
  );
}

function CohortResult({ filter }: { filter: CohortFilter }) {
  const [, navigate] = useLocation();
  const { data, error } = useUncachedQuery(CohortCountDocument, { filter });
  if (!data || error) return <QueryFallback error={error} />;
  const { count } = data.cohort;
  return (
    <Panel
      title={t(formatCount(count, "member"), `${formatNumber(count)} 位会员`)}
      actions={
        count === 0
          ? []
          : [
              createPoolAction(navigate, AddParticipantsFromCohortDocument, (input) =>
                runMutation(AddParticipantsFromCohortDocument, { ...input, filter }),
              ),
              ...createCohortActions(filter, count),
            ]
      }
    >
      <PagedTable
        query={CohortMembersDocument}
        variables={{ filter }}
        selectConnection={(response) => response.cohort.members}
        columns={memberColumns}
        emptyText={t(
          "Nobody matches. Try other dates, or fewer conditions.",
          "没有符合条件的会员。可更换日期或减少条件。",
        )}
      />
    </Panel>
  );
}
