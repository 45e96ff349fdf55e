import { ActionIcon, Button, Radio, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { randomId } from "@mantine/hooks";
import { ArrowUp, Plus, Trash2 } from "lucide-react";
import { useEffect, useRef } from "react";
import { getSliceColors } from "../../shared/wheel/sliceColors";
import { StackedOdds } from "../../shared/wheel/StackedOdds";
import type { WheelSliceFragment } from "../generated";
import { formatGift, GiftEditor } from "../gifts/GiftEditor";
import { commonLabels, IntegerInput, joinParts, Panel, t } from "../kit";
import css from "./WheelForm.module.css";
import { describeRemainingStock, wheelLabels } from "./wheelStatus";
import {
  getEditedRevision,
  getWeight,
  maxWeight,
  sumWeights,
  toSliceValues,
  type SliceValues,
  type WheelFormControls,
} from "./wheelValues";

const minSliceCount = 2;
const maxSliceCount = 24;

const limitLabels = {
  stock: t("Stock in all", "总库存"),
  stockPerDay: t("Stock a day", "每日库存"),
  winsPerMember: t("Wins a member", "每人中奖上限"),
};
const limitNames = Object.keys(limitLabels) as (keyof typeof limitLabels)[];
const fallbackLabel = t("Fallback", "保底奖项");

/** The list of a wheel's slices. storedSlices supply the stock that is left. */
export function SliceEditor({ form, storedSlices }: { form: WheelFormControls; storedSlices: WheelSliceFragment[] }) {
  const { slices } = form.values;
  return (
    <Panel
      title={t("Slices", "奖项")}
      description={t(
        "A slice's odds are its share of all the weights. Editing never resets stock that was won.",
        "概率为该奖项的权重占全部权重的比例。修改不会重置已发放的库存。",
      )}
    >
      <div>
        {slices.map((slice, index) => (
          <SliceRow
            key={slice.key}
            {...{ form, slice, index }}
            storedSlice={storedSlices.find(({ id }) => id === slice.id)}
          />
        ))}
      </div>
      <Button
        variant="light"
        mr="auto"
        leftSection={<Plus size={16} />}
        disabled={slices.length >= maxSliceCount}
        onClick={() => form.setValues({ slices: [...slices, toSliceValues(randomId(), getEditedRevision(slices))] })}
      >
        {t("Add a slice", "添加奖项")}
      </Button>
    </Panel>
  );
}

interface SliceRowProps {
  form: WheelFormControls;
  slice: SliceValues;
  index: number;
  storedSlice: WheelSliceFragment | undefined;
}

function SliceRow({ form, slice, index, storedSlice }: SliceRowProps) {
  const { slices } = form.values;
  const setSlices = (newSlices: SliceValues[]) => form.setValues({ slices: newSlices });
  const getSliceProps = (name: keyof SliceValues, label: string, description?: string) =>
    form.getFieldProps(`slices.${index}.${name}`, label, description);

  // An error must not stay hidden in a closed disclosure.
  const detailsRef = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const invalidInput = detailsRef.current?.querySelector<HTMLElement>(":scope:not([open]) [aria-invalid=true]");
    if (!detailsRef.current || !invalidInput) return;
    detailsRef.current.open = true;
    invalidInput.focus();
  });

  return (
    <div role="group" aria-label={t(`Slice ${index + 1}`, `奖项 ${index + 1}`)} className={css.slice}>
      <i style={{ background: getSliceColors(index, slices.length).fill }} />
      <TextInput required autoFocus={!slice.label} {...getSliceProps("label", t("Label", "名称"))} />
      <IntegerInput required min={1} max={maxWeight} {...getSliceProps("weight", t("Weight", "权重"))} />
      <output aria-label={wheelLabels.odds} aria-live="off">
        {getWeight(slice) > 0 && <StackedOdds weight={getWeight(slice)} totalWeight={sumWeights(slices)} />}
      </output>
      <div className={css.sliceActions}>
        <ActionIcon
          variant="subtle"
          aria-label={t("Move up", "上移")}
          disabled={index === 0}
          onClick={() => setSlices(slices.toSpliced(index, 1).toSpliced(index - 1, 0, slice))}
        >
          <ArrowUp size={16} />
        </ActionIcon>
        <ActionIcon
          variant="subtle"
          aria-label={commonLabels.remove}
          disabled={slice.fallback || slices.length <= minSliceCount}
          onClick={() => setSlices(slices.toSpliced(index, 1))}
        >
          <Trash2 size={16} />
        </ActionIcon>
      </div>
      <details ref={detailsRef} onInvalidCapture={({ currentTarget }) => currentTarget.toggleAttribute("open", true)}>
        <summary>
          {t("Gift and limits: ", "奖励与限制：")}
          {summarizeSlice(slice, storedSlice)}
        </summary>
        <Stack gap="sm" my="xs">
          <GiftEditor form={form} path={`slices.${index}.gift`} />
          {!slice.fallback && (
            <SimpleGrid type="container" cols={{ base: 1, "380px": 3 }}>
              {limitNames.map((name) => (
                <IntegerInput
                  key={name}
                  min={name === "stock" ? 0 : 1}
                  placeholder={t("No limit", "不限")}
                  {...getSliceProps(name, limitLabels[name])}
                />
              ))}
            </SimpleGrid>
          )}
          <Radio
            name="fallback"
            label={fallbackLabel}
            description={t(
              "Given in place of a slice that can't be won. It has no limits.",
              "抽中无法获得的奖项时改发此奖项，不设上限。",
            )}
            checked={slice.fallback}
            onChange={() => setSlices(slices.map((other) => ({ ...other, fallback: other === slice })))}
          />
        </Stack>
      </details>
    </div>
  );
}

function summarizeSlice({ gift, fallback, ...limits }: SliceValues, storedSlice: WheelSliceFragment | undefined) {
  const storedPrize = storedSlice?.gift?.prize;
  const prizeName = storedPrize?.id === gift.prizeId ? storedPrize.name : commonLabels.prize;
  const prize = gift.prizeId === null ? null : { __typename: "Prize" as const, id: gift.prizeId, name: prizeName };
  const limitTexts = limitNames.map((name) => limits[name] !== "" && `${limitLabels[name]} ${limits[name]}`);
  return joinParts(
    formatGift({ __typename: "Gift", ...gift, prize }) || t("nothing", "无"),
    ...(fallback ? [fallbackLabel] : [...limitTexts, storedSlice && describeRemainingStock(storedSlice)]),
  );
}
