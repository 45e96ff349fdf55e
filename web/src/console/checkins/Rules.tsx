import { Autocomplete, Button, CloseButton, Grid, Group, Input, NativeSelect, Stack } from "@mantine/core";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { RulesDocument, UpdateRulesDocument, type RewardScope, type RulesFragment, type Weekday } from "../generated";
import { toGiftValues } from "../gifts/GiftEditor";
import { RewardInput } from "../gifts/RewardInput";
import {
  commonLabels,
  EnumCheckboxes,
  Form,
  IntegerInput,
  mutateAndRefetch,
  notifySuccess,
  Page,
  Panel,
  QueryFallback,
  t,
  toSelectOptions,
  TwoColumns,
  useUncachedQuery,
  type FormControls,
  type IntegerInputProps,
} from "../kit";
import { MonthPreview } from "./MonthPreview";

const weekdayLabels: Record<Weekday, string> = {
  MONDAY: t("Mon", "周一"),
  TUESDAY: t("Tue", "周二"),
  WEDNESDAY: t("Wed", "周三"),
  THURSDAY: t("Thu", "周四"),
  FRIDAY: t("Fri", "周五"),
  SATURDAY: t("Sat", "周六"),
  SUNDAY: t("Sun", "周日"),
};

const scopeLabels: Record<RewardScope, string> = {
  MONTH: t("Once a month; runs start again on the 1st", "每月一次，每月 1 日重新计算"),
  UNBROKEN: t("Once ever; runs go on across months", "仅一次，跨月连续计算"),
};

/** Converts rules to the input of the updateRules mutation. */
function toRulesInput(rules: RulesFragment) {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- An input has no __typename.
  const { __typename, ...rest } = rules;
  return {
    ...rest,
    streakRewards: rules.streakRewards.map(({ days, gift }) => ({ days, gift: toGiftValues(gift) })),
    fullMonthGift: toGiftValues(rules.fullMonthGift),
  };
}

type RuleFields = FormControls<ReturnType<typeof toRulesInput>>;

export default function Rules() {
  const { data, error } = useUncachedQuery(RulesDocument, {});
  return (
    <Page
      title={t("Rules", "规则")}
      description={t(
        "What a day pays, and what excuses a missed one. Changes cost nobody a streak.",
        "每天的奖励，以及漏签如何弥补。修改规则不会中断任何人的连签。",
      )}
    >
      {data ? (
        <Form
          requires={UpdateRulesDocument}
          initialValues={toRulesInput(data.rules)}
          renderFields={(form) => (
            <Grid>
              <Grid.Col span={{ base: 12, md: 7 }}>
                <Stack>
                  <RewardsPanel {...form} />
                  <MissedDaysPanel {...form} />
                  <DayStartPanel {...form} />
                </Stack>
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 5 }}>
                <MonthPreview rules={form.values} />
              </Grid.Col>
            </Grid>
          )}
          onSubmit={(_values, _key, getChanges) => mutateAndRefetch(UpdateRulesDocument, getChanges())}
          onDone={() => notifySuccess(t("The new rules are in force.", "新规则已生效。"))}
        />
      ) : (
        <QueryFallback error={error} />
      )}
    </Page>
  );
}

function RewardsPanel(form: RuleFields) {
  const { getFieldProps, values, setValues } = form;
  const maxRewardDays = Math.max(0, ...values.streakRewards.map(({ days }) => days));
  return (
    <Panel title={t("Rewards", "奖励")}>
      <AmountInput
        disabled={values.dailyRewards.length > 0}
        {...getFieldProps("signInPoints", t("Points for a sign-in", "每次签到积分"))}
      />
      <ListInput
        {...getFieldProps(
          "dailyRewards",
          t("A cycle of daily rewards", "每日奖励周期"),
          t(
            "Pays instead of the sign-in's points, and starts again after its last day.",
            "设置后取代固定的签到积分，到最后一天后重新开始。",
          ),
        )}
        items={values.dailyRewards}
        newItem={values.dailyRewards.at(-1) ?? values.signInPoints}
        onItemsChange={(dailyRewards) => setValues({ dailyRewards })}
        renderItem={(index) => (
          <AmountInput
            w={72}
            size="xs"
            {...getFieldProps(`dailyRewards.${index}`, t(`Day ${index + 1}`, `第 ${index + 1} 天`))}
          />
        )}
      />
      <ListInput
        {...getFieldProps("streakRewards", t("Streak rewards", "连签奖励"))}
        items={values.streakRewards}
        isVertical
        newItem={{ days: maxRewardDays + 7, gift: toGiftValues({ points: 100 }) }}
        onItemsChange={(streakRewards) => setValues({ streakRewards })}
        renderItem={(index) => (
          <RewardInput
            form={form}
            path={`streakRewards.${index}.gift`}
            gift={values.streakRewards[index]?.gift ?? toGiftValues()}
          >
            <AmountInput w={56} size="xs" {...getFieldProps(`streakRewards.${index}.days`, t("Days", "天数"))} />
            <AmountInput
              w={72}
              size="xs"
              {...getFieldProps(`streakRewards.${index}.gift.points`, commonLabels.points)}
            />
          </RewardInput>
        )}
      />
      <NativeSelect
        data={toSelectOptions(scopeLabels)}
        {...getFieldProps("rewardScope", t("Each streak reward is paid", "连签奖励的发放"))}
      />
      <RewardInput form={form} path="fullMonthGift" gift={values.fullMonthGift}>
        <AmountInput {...getFieldProps("fullMonthGift.points", t("Points for a full month", "全勤奖励积分"))} />
      </RewardInput>
      <AmountInput
        {...getFieldProps(
          "pointsExpireAfterDays",
          t("Days that points last", "积分有效天数"),
          t("0 for ever.", "0 表示永久有效。"),
        )}
      />
    </Panel>
  );
}

function MissedDaysPanel({ getFieldProps, values, setValues }: RuleFields) {
  return (
    <Panel title={t("Missed days", "漏签")}>
      <ListInput
        {...getFieldProps(
          "retroactivePrices",
          t("Prices of a month's make-ups", "每月补签价格"),
          t("A member can make up as many days as there are prices.", "有几档价格，每月就可补签几次。"),
        )}
        items={values.retroactivePrices}
        newItem={values.retroactivePrices.at(-1) ?? 20}
        onItemsChange={(retroactivePrices) => setValues({ retroactivePrices })}
        renderItem={(index) => (
          <AmountInput
            w={72}
            size="xs"
            {...getFieldProps(`retroactivePrices.${index}`, t(`No. ${index + 1}`, `第 ${index + 1} 次`))}
          />
        )}
      />
      <TwoColumns>
        <AmountInput
          {...getFieldProps(
            "retroactiveWindowDays",
            t("Days back that a make-up reaches", "可补签的天数范围"),
            t("0 for the first of the month.", "0 表示仅限本月。"),
          )}
        />
        <AmountInput {...getFieldProps("restDaysPerYear", t("Rest days a year", "每年可预约的休息日"))} />
        <AmountInput {...getFieldProps("maxFreezes", t("Most freezes held", "保签卡持有上限"))} />
        <AmountInput
          {...getFieldProps(
            "freezePrice",
            t("Price of a freeze", "保签卡价格"),
            t("0 to sell none.", "0 表示不出售。"),
          )}
        />
        <AmountInput
          {...getFieldProps(
            "freezeEveryDays",
            t("Streak days that earn a freeze", "每连签几天送一张保签卡"),
            t("0 for never.", "0 表示不赠送。"),
          )}
        />
      </TwoColumns>
      <EnumCheckboxes
        labels={weekdayLabels}
        {...getFieldProps("restWeekdays", t("Weekdays that need no sign-in", "每周免签日"))}
      />
    </Panel>
  );
}

function DayStartPanel({ getFieldProps }: RuleFields) {
  return (
    <Panel title={t("When a day starts", "一天从何时开始")}>
      <TwoColumns>
        <Autocomplete
          required
          data={Intl.supportedValuesOf("timeZone")}
          limit={8}
          {...getFieldProps(
            "timeZone",
            t("Time zone", "时区"),
            t("For members who have none of their own.", "用于未设置时区的会员。"),
          )}
        />
        <AmountInput {...getFieldProps("dayStartHour", t("Hour", "开始时刻（时）"), t("From 0 to 12.", "0 到 12。"))} />
      </TwoColumns>
    </Panel>
  );
}

const AmountInput = (props: IntegerInputProps) => <IntegerInput required withAsterisk={false} min={0} {...props} />;

interface ListInputProps<Item> extends Pick<IntegerInputProps, "description" | "error"> {
  label: string;
  items: Item[];
  newItem: Item;
  /** Gives each item its own row. */
  isVertical?: boolean;
  onItemsChange: (items: Item[]) => void;
  renderItem: (index: number) => ReactNode;
}

/** An input for a short list, with buttons to add and remove items. */
function ListInput<Item>({
  label,
  description,
  error,
  items,
  newItem,
  isVertical,
  onItemsChange,
  renderItem,
}: ListInputProps<Item>) {
  return (
    <Input.Wrapper
      label={label}
      labelElement="div"
      description={description}
      error={error}
      role="group"
      aria-label={label}
    >
      <Group gap="xs" align="end" my={4}>
        {items.map((_, index) => (
          <Group key={index} gap={4} align="end" wrap="nowrap" w={isVertical ? "100%" : undefined}>
            {renderItem(index)}
            <CloseButton aria-label={commonLabels.remove} onClick={() => onItemsChange(items.toSpliced(index, 1))} />
          </Group>
        ))}
        <Button
          variant="light"
          size="xs"
          leftSection={<Plus size={14} />}
          onClick={() => onItemsChange([...items, newItem])}
        >
          {commonLabels.add}
        </Button>
      </Group>
    </Input.Wrapper>
  );
}
