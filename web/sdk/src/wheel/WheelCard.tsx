import { Button, Text } from "@mantine/core";
import type { KeyboardEvent, MouseEvent } from "react";
import { formatDate } from "../../../src/shared/i18n";
import { Card, ErrorAlert } from "../../../src/shared/PageLayout";
import { WheelDrawing } from "../../../src/shared/wheel/WheelDrawing";
import type { MemberWheelFragment, SpinnerFragment } from "./generated";
import { OddsList } from "./OddsList";
import { SpinResult } from "./SpinResult";
import { t } from "./texts";
import { useRotor } from "./useRotor";
import { useSpin } from "./useSpin";
import css from "./Wheels.module.css";

interface WheelCardProps {
  me: SpinnerFragment;
  maxFreezes: number;
  memberWheel: MemberWheelFragment;
  refreshWheels: () => Promise<unknown>;
}

/** Returns why the server would reject a new spin, or undefined if it would not. */
function getRejectionText(me: SpinnerFragment, { spinsLeftToday, soldOut, nextPrice }: MemberWheelFragment) {
  if (me.suspended) return t.suspended;
  if (spinsLeftToday === 0) return t.noSpinsLeft;
  if (soldOut) return t.soldOut;
  if (nextPrice > me.balance) return t.insufficientPoints(nextPrice - me.balance);
}

/** One wheel, with its price, its odds and the result of the last spin. */
export function WheelCard({ me, maxFreezes, memberWheel, refreshWheels }: WheelCardProps) {
  const { wheel, slices, nextPrice, freeSpins, spinsLeftToday } = memberWheel;
  const { rotor, attachDrawing } = useRotor();
  const { startSpin, isSpinning, isPending, hasPendingRequest, result, errorMessage } = useSpin(
    memberWheel,
    refreshWheels,
    rotor,
  );

  // A pending request may already have used the last spin or the last points.
  const rejectionText = isSpinning || hasPendingRequest ? undefined : getRejectionText(me, memberWheel);
  const isDisabled = isPending || rejectionText !== undefined;
  // With reduced motion a spin ends at once, so a double tap or a held key would otherwise pay again.
  const handleClick = (event: MouseEvent) => {
    if (!isDisabled && event.detail <= 1) startSpin();
  };
  const ignoreKeyRepeat = (event: KeyboardEvent) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  };

  // At the freeze limit a slice cannot be won, except for the fallback, which gives as many freezes as fit.
  const describeFreezeLimit = (gift: { freezes: number } | null) =>
    gift?.freezes && me.streak.freezes + gift.freezes > maxFreezes ? t.freezeLimit(maxFreezes) : undefined;

  const resultIndex =
    result?.revision === wheel.revision ? slices.findIndex(({ slice }) => slice.id === result.spin.slice.id) : -1;
  const facts = [
    wheel.price > 0 && t.balance(me.balance),
    wheel.price > 0 && freeSpins > 0 && t.freeSpins(freeSpins, wheel.price),
    spinsLeftToday !== null && spinsLeftToday > 0 && t.spinsLeft(spinsLeftToday),
    wheel.endsOn && t.endsOn(formatDate(wheel.endsOn)),
  ];
  return (
    <Card title={wheel.name} className={css.card}>
      <div className={css.columns}>
        <div className={css.controls}>
          <div className={css.stage}>
            <WheelDrawing
              ref={attachDrawing}
              label={t.wheelImage(slices.length)}
              slices={slices.map(({ slice, unavailableReason }) => ({ ...slice, isUnavailable: !!unavailableReason }))}
              isSpinning={isSpinning}
              resultIndex={resultIndex < 0 ? undefined : resultIndex}
            >
              {/* A second target for a pointer. It takes no focus: the accessible button is the one below. */}
              <button
                type="button"
                aria-hidden
                tabIndex={-1}
                disabled={isDisabled}
                onClick={handleClick}
                onMouseDown={(event) => event.preventDefault()}
              >
                {t.hub}
              </button>
            </WheelDrawing>
            <div role="status" aria-atomic={false} className={css.resultSlot}>
              {result && (
                <SpinResult
                  key={result.spin.id}
                  spin={result.spin}
                  giftNote={
                    slices[resultIndex]?.slice.fallback ? describeFreezeLimit(result.spin.slice.gift) : undefined
                  }
                />
              )}
            </div>
          </div>
          {/* Uses aria-disabled, because a disabled button would lose keyboard focus. */}
          <Button
            size="lg"
            px="xs"
            styles={{ label: { whiteSpace: "normal" } }}
            radius="xl"
            aria-disabled={isDisabled}
            data-disabled={isDisabled || undefined}
            onClick={handleClick}
            onKeyDown={ignoreKeyRepeat}
          >
            {isSpinning ? t.spinning : hasPendingRequest ? t.resume : t.spin(nextPrice)}
          </Button>
          <Text size="sm" fw={600} aria-live="polite" className={css.notice}>
            {hasPendingRequest ? t.resumeHint : rejectionText}
          </Text>
          <ErrorAlert>{errorMessage}</ErrorAlert>
          <ul className={css.facts}>{facts.map((fact) => fact && <li key={fact}>{fact}</li>)}</ul>
        </div>
        <OddsList memberWheel={memberWheel} getGiftNote={describeFreezeLimit} />
      </div>
    </Card>
  );
}
