import type { WheelFragment, WheelSliceFragment, WheelSliceInput } from "../generated";
import { isEmptyGift, toGiftValues } from "../gifts/GiftEditor";
import { emptyToNull, t, toIntegerInputValue, type FormControls } from "../kit";

/** Returns a slice's form values. key identifies its row, and slice has no id until it is stored. */
export const toSliceValues = (key: string, revision: number, slice: Partial<WheelSliceFragment> = {}) => ({
  key,
  // A form keeps an edited list whole and refreshes its other values, so the revision must be inside the list.
  revision,
  id: slice.id ?? null,
  label: slice.label ?? "",
  weight: toIntegerInputValue(slice.weight ?? 10),
  gift: toGiftValues(slice.gift),
  stock: toIntegerInputValue(slice.stock),
  stockPerDay: toIntegerInputValue(slice.stockPerDay),
  winsPerMember: toIntegerInputValue(slice.winsPerMember),
  fallback: slice.fallback ?? false,
});

export type SliceValues = ReturnType<typeof toSliceValues>;

function createExampleSlices(): SliceValues[] {
  const pointSlices = [
    [5, 30],
    [10, 20],
    [20, 10],
    [50, 4],
    [100, 1],
  ].map(([points = 0, weight]) => ({
    ...toSliceValues(`example-${points}`, 0, { label: t(`${points} points`, `${points} 积分`), weight }),
    gift: toGiftValues({ points }),
  }));
  const fallbackLabel = t("Better luck next time", "谢谢参与");
  return [...pointSlices, toSliceValues("example-fallback", 0, { label: fallbackLabel, weight: 35, fallback: true })];
}

/** Returns the form values of wheel, or those of an example if there is none. */
export const toWheelValues = (wheel?: WheelFragment) => ({
  name: wheel?.name ?? t("Lucky wheel", "幸运转盘"),
  price: wheel?.price ?? 10,
  freeSpinsPerDay: wheel?.freeSpinsPerDay ?? 1,
  spinsPerDay: toIntegerInputValue(wheel?.spinsPerDay),
  startsOn: wheel?.startsOn ?? "",
  endsOn: wheel?.endsOn ?? "",
  slices: wheel?.slices.map((slice) => toSliceValues(slice.id, wheel.revision, slice)) ?? createExampleSlices(),
});

export type WheelValues = ReturnType<typeof toWheelValues>;
export type WheelFormControls = FormControls<WheelValues>;

function toSliceInput({ id, label, weight, gift, fallback, ...limits }: SliceValues): WheelSliceInput {
  const toLimit = (limit: number | "") => (fallback ? null : emptyToNull(limit));
  return {
    id,
    label,
    weight: Number(weight),
    gift: isEmptyGift(gift) ? null : gift,
    fallback,
    stock: toLimit(limits.stock),
    stockPerDay: toLimit(limits.stockPerDay),
    winsPerMember: toLimit(limits.winsPerMember),
  };
}

export const toWheelInput = (values: WheelValues) => ({
  ...values,
  spinsPerDay: emptyToNull(values.spinsPerDay),
  startsOn: emptyToNull(values.startsOn),
  endsOn: emptyToNull(values.endsOn),
  slices: values.slices.map(toSliceInput),
});

/** Returns the wheel's revision that slices were edited from. */
export const getEditedRevision = (slices: SliceValues[]) => slices[0]?.revision ?? 0;

export const maxWeight = 1_000_000;

/** Returns weight, or 0 if its input holds no valid one. */
export const getWeight = ({ weight }: SliceValues) => (weight !== "" && weight > 0 && weight <= maxWeight ? weight : 0);

export const sumWeights = (slices: SliceValues[]) => slices.reduce((sum, slice) => sum + getWeight(slice), 0);
