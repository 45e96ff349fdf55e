import { Text } from "@mantine/core";
import confetti from "canvas-confetti";
import { useEffect, useRef } from "react";
import { describeFallback } from "../../../src/shared/wheel/odds";
import { formatGift } from "../core/formatGift";
import { AwardDetails } from "../rewards/AwardDetails";
import type { SpinFragment } from "./generated";
import { t } from "./texts";
import css from "./Wheels.module.css";

/** What a spin gave, and why if it is the fallback. */
export function SpinResult({ spin, giftNote }: { spin: SpinFragment; giftNote: string | undefined }) {
  const { slice, sampledSlice, fallbackReason, award } = spin;
  const giftText = slice.gift && formatGift(slice.gift);
  const isCelebrated = slice.gift !== null && fallbackReason === null;

  return (
    <>
      {isCelebrated && <Confetti />}
      <div className={css.result} data-won={giftText ? true : undefined}>
        <small>{giftText ? t.won : t.notWon}</small> <strong>{slice.label}</strong>
        {giftText && giftText !== slice.label && <Text size="sm">{giftText}</Text>}
        {giftNote && (
          <Text size="sm" c="dimmed">
            {giftNote}
          </Text>
        )}
        {fallbackReason && (
          <Text size="sm" c="dimmed">
            {describeFallback(fallbackReason, sampledSlice.label)}
          </Text>
        )}
        {award && <AwardDetails awardId={award.id} />}
      </div>
    </>
  );
}

/** One burst of confetti. It has its own canvas, because the library's default one is appended to the body. */
function Confetti() {
  const canvasRef = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (!canvasRef.current) return;
    const fireConfetti = confetti.create(canvasRef.current, { resize: true, disableForReducedMotion: true });
    void fireConfetti({ origin: { y: 0.65 }, particleCount: 70, spread: 70, startVelocity: 25, ticks: 140 });
    return () => fireConfetti.reset();
  }, []);
  return <canvas ref={canvasRef} className={css.confetti} aria-hidden />;
}
