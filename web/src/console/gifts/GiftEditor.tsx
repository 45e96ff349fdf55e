import { formatCount, formatNumber } from "../../shared/i18n";
import { GiftPrizeDocument, PrizeChoicesDocument, type GiftFragment } from "../generated";
import { IntegerInput, joinParts, Picker, t, TwoColumns, useUncachedQuery, type FormControls } from "../kit";
import { FreeSpinInputs } from "./FreeSpinInputs";

/** A gift in a form. It is a valid GiftInput as it is. */
export interface GiftValues {
  points: number;
  freezes: number;
  prizeId: string | null;
  spins: number;
  wheelId: string | null;
}

/** Returns the form values of a stored gift. A part that is left out is empty. */
export const toGiftValues = (gift?: Partial<GiftFragment> | null): GiftValues => ({
  points: gift?.points ?? 0,
  freezes: gift?.freezes ?? 0,
  prizeId: gift?.prize?.id ?? null,
  spins: gift?.spins ?? 0,
  wheelId: gift?.wheelId ?? null,
});

export const isEmptyGift = ({ points, freezes, prizeId, spins }: GiftValues) =>
  !points && !freezes && !prizeId && !spins;

/** Formats a gift's parts, such as "100 points · Mug". */
export const formatGift = ({ points, freezes, spins, prize }: GiftFragment) =>
  joinParts(
    points > 0 && t(formatCount(points, "point"), `${formatNumber(points)} 积分`),
    freezes > 0 && t(formatCount(freezes, "freeze"), `${freezes} 张保签卡`),
    spins > 0 && t(formatCount(spins, "free spin"), `${spins} 次免费转盘`),
    prize?.name,
  );

interface GiftEditorProps<Values> {
  form: FormControls<Values>;
  /** Where the form holds its GiftValues, such as "gift" or `slices.${index}.gift`. */
  path: Parameters<FormControls<Values>["getFieldProps"]>[0];
  /** Set if the form has its own input for the gift's points. */
  omitPoints?: boolean;
}

/** The inputs of one gift. */
export function GiftEditor<Values>({ form, path, omitPoints }: GiftEditorProps<Values>) {
  const getPartProps = (part: keyof GiftValues, label: string) =>
    form.getFieldProps(`${path}.${part}` as typeof path, label);
  return (
    <TwoColumns>
      {!omitPoints && <IntegerInput required min={0} {...getPartProps("points", t("Points to give", "奖励积分"))} />}
      <IntegerInput required min={0} {...getPartProps("freezes", t("Freezes to give", "奖励保签卡"))} />
      <PrizePicker {...getPartProps("prizeId", t("Prize to give", "奖励奖品"))} />
      <FreeSpinInputs
        spinsProps={getPartProps("spins", t("Free spins to give", "奖励免费转盘次数"))}
        wheelProps={getPartProps("wheelId", t("On the wheel", "适用转盘"))}
      />
    </TwoColumns>
  );
}

/** Looks up the selected prize, for its name and to warn that it has no codes left. */
function PrizePicker(inputProps: ReturnType<FormControls<Record<string, unknown>>["getFieldProps"]>) {
  const id = (inputProps.value as string | null) ?? "";
  const { data } = useUncachedQuery(GiftPrizeDocument, { id });
  const prize = data?.prize?.id === id ? data.prize : undefined;
  return (
    <Picker
      clearable
      query={PrizeChoicesDocument}
      current={prize}
      inputWrapperOrder={["label", "input", "description", "error"]}
      {...inputProps}
      description={prize?.remainingCodeCount === 0 && t("Its codes have run out.", "该奖品的兑换码已用完。")}
    />
  );
}
