import { useDocumentVisibility, useElementSize, useReducedMotion } from "@mantine/hooks";
import { useEffect, useMemo, useState } from "react";
import { computeGridLayout, measureWidthInEms } from "./cardLayout";
import { NameCards } from "./NameCards";
import css from "./Stage.module.css";
import { t } from "./texts";

const maxCardCount = 12;

/** Cycles through names while a draw is pending. It does not affect the result: the server selects the winners. */
export function RollAnimation({ names, count }: { names: string[]; count: number }) {
  const prefersReducedMotion = useReducedMotion(false, { getInitialValueInEffect: false });
  const isMoving = useDocumentVisibility() === "visible" && !prefersReducedMotion;
  const [tick, setTick] = useState(0);
  useEffect(() => {
    if (!isMoving) return;
    const timer = setInterval(() => setTick((previous) => previous + 1), 110);
    return () => clearInterval(timer);
  }, [isMoving]);

  const cardCount = Math.min(Math.max(count, 1), maxCardCount);
  const { ref, width, height } = useElementSize<HTMLDivElement>();
  // The cards keep one size, which suits all but the longest names.
  const layout = useMemo(() => {
    const sortedNames = names.toSorted((a, b) => measureWidthInEms(a) - measureWidthInEms(b));
    const sizingCard = { name: (sortedNames[Math.floor(names.length * 0.9)] ?? "?").replace(/[\s-]/g, "_") };
    return computeGridLayout(Array<typeof sizingCard>(cardCount).fill(sizingCard), { width, height }, 0);
  }, [names, cardCount, width, height]);

  const stride = Math.ceil(names.length / cardCount);
  const cards = Array.from({ length: cardCount }, (_, cardIndex) => ({
    key: String(cardIndex),
    // With reduced motion, show "?": a static name could be mistaken for a winner.
    name: (prefersReducedMotion ? undefined : names[(tick + cardIndex * stride) % names.length]) ?? "?",
  }));
  return (
    <div ref={ref} className={css.cardArea}>
      <NameCards label={t.drawing} cards={cards} layout={layout} phase="rolling" />
    </div>
  );
}
