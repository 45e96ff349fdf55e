import { Checkbox, NativeSelect, TextInput } from "@mantine/core";
import { PoolCampaignsDocument, type PoolSourceInput } from "../generated";
import {
  addDays,
  commonLabels,
  countDays,
  IntegerInput,
  t,
  TwoColumns,
  useUncachedQuery,
  type FormControls,
} from "../kit";

const cohortChoice = "cohort";
const maxCohortDays = 1100;

/** poolSource is empty, cohortChoice or a campaign's id. */
export const poolSourceDefaults = { poolSource: "", from: "", to: "", minDays: 1, weightByDaysSigned: false };

type Values = typeof poolSourceDefaults;

export function toPoolSourceInput({
  poolSource,
  from,
  to,
  minDays,
  weightByDaysSigned,
}: Values): PoolSourceInput | null {
  if (poolSource !== cohortChoice) return poolSource ? { campaignId: poolSource, weightByDaysSigned } : null;
  const dates = Array.from({ length: countDays(from, to) }, (_, index) => addDays(from, index));
  return { cohort: { atLeast: { count: minDays, of: dates } }, weightByDaysSigned };
}

/** The inputs that select the members whom a scheduled draw adds when it executes. */
export function PoolSourceFields({ getFieldProps, values }: Pick<FormControls<Values>, "getFieldProps" | "values">) {
  const campaigns = useUncachedQuery(PoolCampaignsDocument, {}).data?.campaigns.nodes ?? [];
  return (
    <>
      <NativeSelect
        data={[
          { value: "", label: t("Nobody", "不添加") },
          { value: cohortChoice, label: t("Members who signed in between two dates", "在指定日期内签到的会员") },
          ...campaigns.map(({ id, title }) => ({
            value: id,
            label: t(`Those who qualified in ${title}`, `“${title}”的达标会员`),
          })),
        ]}
        {...getFieldProps(
          "poolSource",
          t("Add at draw time", "开奖时添加"),
          values.poolSource
            ? t("With fewer people than seats, all of them win.", "人数少于名额时，所有人都中奖。")
            : undefined,
        )}
      />
      {values.poolSource === cohortChoice && (
        <TwoColumns>
          <TextInput type="date" required {...getFieldProps("from", commonLabels.from)} />
          <TextInput
            type="date"
            required
            min={values.from}
            max={values.from && addDays(values.from, maxCohortDays - 1)}
            {...getFieldProps("to", commonLabels.to)}
          />
          <IntegerInput
            required
            min={1}
            max={countDays(values.from, values.to) || undefined}
            {...getFieldProps("minDays", t("Days to sign", "需签到天数"))}
          />
        </TwoColumns>
      )}
      {values.poolSource && (
        <Checkbox
          {...getFieldProps("weightByDaysSigned", t("One chance for each day signed", "每签到一天多一份机会"))}
        />
      )}
    </>
  );
}
