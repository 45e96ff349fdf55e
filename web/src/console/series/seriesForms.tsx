import { Button, Checkbox, Fieldset, NativeSelect, Stack, Textarea, TextInput } from "@mantine/core";
import { randomId } from "@mantine/hooks";
import { methodLabels } from "../draws/labels";
import {
  CreateSeriesDocument,
  PrizeChoicesDocument,
  UpdateSeriesDocument,
  type DrawMethod,
  type Period,
  type SeriesFragment,
} from "../generated";
import {
  commonLabels,
  IntegerInput,
  mutateAndRefetch,
  openForm,
  Picker,
  runMutation,
  t,
  toSelectOptions,
  TwoColumns,
  type FormControls,
} from "../kit";
import { newSeriesLabel, periodLabels } from "./labels";

const maxDaysByPeriod: Record<Period, number> = { DAY: 1, WEEK: 7, MONTH: 31 };
const defaultMinDaysByPeriod: Record<Period, number> = { DAY: 1, WEEK: 5, MONTH: 20 };

/** Returns the form values of tier, or of a new tier. */
const toTierValues = (tier?: SeriesFragment["tiers"][number]) => ({
  key: randomId(),
  name: tier?.name ?? "",
  quantity: tier?.quantity ?? 1,
  prizeId: tier?.prize.id ?? null,
  storedPrize: tier?.prize,
  openToPreviousWinners: tier?.openToPreviousWinners ?? false,
});

const defaults = {
  name: "",
  description: "",
  period: "MONTH" as Period,
  minDays: defaultMinDaysByPeriod.MONTH,
  tiers: [toTierValues()],
  makeUpsCount: true,
  weightByDaysSigned: false,
  maskNames: true,
  sitOutPeriods: 0,
  method: "SERVER_SEED" as DrawMethod,
  claimWithinHours: 168,
  drawDelayHours: 1,
  reviewDays: 30,
};

type Values = typeof defaults;

const toInput = ({ tiers, ...values }: Values) => ({
  ...values,
  tiers: tiers.map(({ name, quantity, prizeId, openToPreviousWinners }) => ({
    name,
    quantity,
    prizeId: prizeId ?? "",
    openToPreviousWinners,
  })),
});

function TierFields({ getFieldProps, setValues, values: { tiers } }: FormControls<Values>) {
  return (
    <>
      {tiers.map((tier, index) => (
        <Fieldset key={tier.key} legend={`${commonLabels.tier} ${index + 1}`}>
          <Stack gap="xs">
            <TwoColumns>
              <TextInput
                required
                placeholder={t("First prize", "一等奖")}
                {...getFieldProps(`tiers.${index}.name`, t("Tier name", "奖项名称"))}
              />
              <IntegerInput required min={1} {...getFieldProps(`tiers.${index}.quantity`, t("Seats", "名额"))} />
            </TwoColumns>
            <Picker
              required
              query={PrizeChoicesDocument}
              current={tier.storedPrize}
              {...getFieldProps(
                `tiers.${index}.prizeId`,
                commonLabels.prize,
                t("One of those under Prizes.", "从“奖品”页已有的奖品中选择。"),
              )}
            />
            {tiers.length > 1 && (
              <Button variant="subtle" size="xs" onClick={() => setValues({ tiers: tiers.toSpliced(index, 1) })}>
                {commonLabels.remove}
              </Button>
            )}
          </Stack>
        </Fieldset>
      ))}
      <Button variant="light" onClick={() => setValues({ tiers: [...tiers, toTierValues()] })}>
        {t("Add a tier", "添加奖项")}
      </Button>
    </>
  );
}

function SeriesFields({ isNew, ...form }: FormControls<Values> & { isNew: boolean }) {
  const { getFieldProps, setValues, values } = form;
  const { SERVER_SEED, DRAND } = methodLabels;
  return (
    <>
      <TextInput required data-autofocus {...getFieldProps("name", commonLabels.name)} />
      <Textarea {...getFieldProps("description", commonLabels.description)} />
      <TwoColumns>
        <NativeSelect
          disabled={!isNew}
          data={toSelectOptions(periodLabels)}
          {...getFieldProps("period", t("How often", "周期"))}
          onChange={({ currentTarget }) => {
            const period = currentTarget.value as Period;
            setValues({ period, minDays: defaultMinDaysByPeriod[period] });
          }}
        />
        <IntegerInput
          required
          min={1}
          max={maxDaysByPeriod[values.period]}
          {...getFieldProps("minDays", t("Days to sign", "需签到天数"))}
        />
      </TwoColumns>
      <TierFields {...form} />
      <Checkbox {...getFieldProps("makeUpsCount", t("Make-ups count", "补签也算"))} />
      <Checkbox {...getFieldProps("weightByDaysSigned", t("One chance for each day signed", "每签到一天多一份机会"))} />
      <Checkbox
        {...getFieldProps(
          "maskNames",
          t("Mask names on the board", "大屏隐藏部分姓名"),
          t("Every member can open the board.", "所有会员都可以打开大屏。"),
        )}
      />
      <TwoColumns>
        <NativeSelect
          data={toSelectOptions({ SERVER_SEED, DRAND })}
          {...getFieldProps("method", t("Method", "抽奖方式"))}
        />
        <IntegerInput
          required
          min={0}
          {...getFieldProps("sitOutPeriods", t("Periods that a winner sits out", "中奖后暂停参加的期数"))}
        />
        <IntegerInput
          required
          min={1}
          {...getFieldProps(
            "claimWithinHours",
            t("Hours to claim", "领奖时限（小时）"),
            t("After that, the seat is drawn again.", "逾期未领将重抽该名额。"),
          )}
        />
        <IntegerInput
          required
          min={1}
          {...getFieldProps(
            "drawDelayHours",
            t("Hours until the draw", "开奖延迟（小时）"),
            t("From the end in the last time zone.", "从最晚的时区结束本期时算起。"),
          )}
        />
        <IntegerInput
          required
          min={0}
          max={365}
          {...getFieldProps(
            "reviewDays",
            t("Days to review winners", "中奖复核天数"),
            t("From the last claim. Until then, a win can be forfeited.", "从最后一次领奖算起，期间仍可取消中奖资格。"),
          )}
        />
      </TwoColumns>
    </>
  );
}

export function openCreateSeriesForm(navigate: (path: string) => void) {
  openForm({
    title: newSeriesLabel,
    text: t("It starts with the current period, and members see it at once.", "从当前周期开始，会员会立即看到。"),
    size: "36rem",
    initialValues: defaults,
    renderFields: (form) => <SeriesFields isNew {...form} />,
    submitLabel: t("Create", "创建"),
    onSubmit: async (values, idempotencyKey) => {
      const { series } = await runMutation(CreateSeriesDocument, { ...toInput(values), idempotencyKey });
      if (series) navigate(`/series/${series.id}`);
    },
  });
}

export function openEditSeriesForm(series: SeriesFragment) {
  const initialValues: Values = { ...series, tiers: series.tiers.map(toTierValues) };
  openForm({
    title: series.name,
    text: t(
      "Changes apply from the next period. An open period keeps its conditions; edit its activity to change its prizes.",
      "修改从下一期开始生效。已开始的一期参加条件不变；如需修改奖品，请编辑对应的活动。",
    ),
    size: "36rem",
    initialValues,
    renderFields: (form) => <SeriesFields isNew={false} {...form} />,
    onSubmit: (_values, _key, getChanges) =>
      mutateAndRefetch(UpdateSeriesDocument, { ...getChanges(toInput), seriesId: series.id }),
  });
}
