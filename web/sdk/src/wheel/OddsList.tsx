import { Text } from "@mantine/core";
import { getSliceColors } from "../../../src/shared/wheel/sliceColors";
import { StackedOdds } from "../../../src/shared/wheel/StackedOdds";
import { formatGift } from "../core/formatGift";
import type { MemberWheelFragment } from "./generated";
import { t } from "./texts";
import css from "./Wheels.module.css";

type MemberSlice = MemberWheelFragment["slices"][number];

function describeAvailability({ slice: { remainingStock, remainingStockToday }, unavailableReason }: MemberSlice) {
  if (unavailableReason === "SOLD_OUT" && remainingStock !== 0) return t.soldOutToday;
  if (unavailableReason) return t.unavailableReasons[unavailableReason];
  if (remainingStockToday !== null && remainingStockToday < (remainingStock ?? Infinity))
    return t.remainingToday(remainingStockToday);
  return remainingStock !== null && t.remaining(remainingStock);
}

interface OddsListProps {
  memberWheel: MemberWheelFragment;
  getGiftNote: (gift: MemberSlice["slice"]["gift"]) => string | undefined;
}

/** Each slice's exact probability and availability, and the values that a member needs to verify a spin. */
export function OddsList({ memberWheel: { wheel, slices, ticket }, getGiftNote }: OddsListProps) {
  const fallbackLabel = slices.find(({ slice }) => slice.fallback)?.slice.label ?? "";
  return (
    <div className={css.odds}>
      <h3>{t.odds}</h3>
      <ul>
        {slices.map((memberSlice, index) => {
          const { slice, unavailableReason } = memberSlice;
          const giftText = slice.gift && formatGift(slice.gift);
          const details = [
            giftText !== slice.label && giftText,
            getGiftNote(slice.gift),
            describeAvailability(memberSlice),
          ];
          const { fill } = getSliceColors(index, slices.length, unavailableReason !== null);
          return (
            <li key={slice.id} data-unavailable={unavailableReason ?? undefined}>
              <i style={{ background: fill }} />
              <div>
                <b>{slice.label}</b> <small>{details.filter(Boolean).join(" · ")}</small>
              </div>
              <StackedOdds weight={slice.weight} totalWeight={wheel.totalWeight} />
            </li>
          );
        })}
      </ul>
      <Text size="sm" c="dimmed">
        {t.oddsHint(fallbackLabel)}
      </Text>
      <details>
        <summary>{t.fairness}</summary>
        <p>{t.fairnessHint}</p>
        <p>
          {t.commitment} <code>{wheel.commitment}</code>
        </p>
        <p>
          {t.ticket} <code>{ticket}</code>
        </p>
      </details>
    </div>
  );
}
