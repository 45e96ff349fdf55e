import { Alert, Text } from "@mantine/core";
import { WheelDrawing } from "../../shared/wheel/WheelDrawing";
import { WheelPayoutsDocument } from "../generated";
import { Panel, StatList, t, useUncachedQuery } from "../kit";
import css from "./WheelForm.module.css";
import { formatPayout, wheelLabels } from "./wheelStatus";
import { getWeight, sumWeights, type SliceValues, type WheelValues } from "./wheelValues";

/** Returns Wheel.expectedPayout for unsaved slices of wheelId. Spins of the other wheels pay their stored payouts. */
function computePayout(
  slices: SliceValues[],
  wheelId: string | undefined,
  storedWheels: { id: string; expectedPayout: number | null }[],
) {
  let weightedPoints = 0;
  let weightedRespins = 0;
  for (const slice of slices.filter(getWeight)) {
    const { points, spins, wheelId: giftWheelId } = slice.gift;
    const giftWheel = storedWheels.find(({ id }) => id === giftWheelId);
    weightedPoints += getWeight(slice) * points;
    if (giftWheelId === wheelId) weightedRespins += getWeight(slice) * spins;
    else if (giftWheel && spins > 0)
      weightedPoints += getWeight(slice) * spins * (giftWheel.expectedPayout ?? Infinity);
  }
  return weightedPoints && weightedPoints / Math.max(sumWeights(slices) - weightedRespins, 0);
}

/** The wheel as members will see it, and its expected payout beside its price. */
export function WheelPreview({ values, wheelId }: { values: WheelValues; wheelId: string | undefined }) {
  const { price, spinsPerDay, slices } = values;
  const { data } = useUncachedQuery(WheelPayoutsDocument, {});
  const expectedPayout = computePayout(slices, wheelId, data?.wheels.nodes ?? []);
  const title = t("Preview", "预览");
  return (
    <div className={css.preview}>
      <Panel title={title}>
        <div className={css.drawing}>
          <WheelDrawing label={title} slices={slices} />
        </div>
        <StatList
          stats={[
            [wheelLabels.price, price],
            [wheelLabels.expectedPayout, formatPayout(expectedPayout)],
          ]}
        />
        <Text size="sm" c="dimmed">
          {t(
            "The points that a spin pays on average, while every slice can be won. The free spins that it gives are counted, and prizes are not.",
            "所有奖项均可获得时，每次抽奖平均返还的积分，含所赠免费次数的返还，不含奖品。",
          )}
        </Text>
        {expectedPayout > price && (price > 0 || spinsPerDay === "") && (
          <Alert color="yellow" title={t("It pays more than it costs", "返还高于价格")}>
            {t(
              "Members gain points just by spinning again and again, so keep the most spins a day low.",
              "会员只要反复抽奖就能赚取积分，请设置较低的每日次数上限。",
            )}
          </Alert>
        )}
      </Panel>
    </div>
  );
}
