import { useElementSize } from "@mantine/hooks";
import { useEffect, useMemo, useState } from "react";
import { computePage } from "./cardLayout";
import { showConfetti } from "./confetti";
import type { WinnerFragment } from "./generated";
import { holdsSeat } from "./history";
import { NameCards } from "./NameCards";
import type { Scene } from "./scene";
import { useIsLargeScreen } from "./screen";
import css from "./Stage.module.css";
import { t } from "./texts";

const pageIntervalMs = 9000;

/** Returns the size of the smallest legible name. Must match --min-name-size in Board.module.css. */
const getMinNameSize = () => Math.min(innerWidth, innerHeight) * 0.025;

function createWinnerCard(winner: WinnerFragment) {
  const { id, name, label, photoPath, status, replaces } = winner;
  const isRevoked = !holdsSeat(winner);
  const revocationNote = status === "VOIDED" ? t.voided : t.forfeited;
  const notes = [label, isRevoked ? revocationNote : replaces && t.replaces(replaces.name)];
  return { key: id, name, photoPath, isRevoked, note: notes.filter(Boolean).join(" · ") };
}

/** The winners of a draw. On a large screen, those who do not fit legibly are split into pages that rotate. */
export function DrawResult({ draw, shownCount, isRevealing }: Extract<Scene, { kind: "result" }>) {
  const isLargeScreen = useIsLargeScreen();
  const { ref, width, height } = useElementSize<HTMLDivElement>();
  const cards = useMemo(() => draw.winners.map(createWinnerCard), [draw.winners]);
  const [startIndex, setStartIndex] = useState(0);
  const page = useMemo(
    () =>
      isLargeScreen && height > 0 ? computePage(cards, startIndex, { width, height }, getMinNameSize()) : undefined,
    [isLargeScreen, cards, startIndex, width, height],
  );

  const endIndex = page?.endIndex ?? cards.length;
  const isOneByOne = isRevealing && draw.revealStepCount > 1;
  // A one-by-one reveal turns the page itself, when its next card is on another page.
  if (isOneByOne && shownCount > endIndex) setStartIndex(endIndex);
  const nextStartIndex = endIndex % cards.length;
  useEffect(() => {
    if (isOneByOne) return;
    const timer = setTimeout(() => setStartIndex(nextStartIndex), pageIntervalMs);
    return () => clearTimeout(timer);
  }, [nextStartIndex, isOneByOne]);

  useEffect(() => {
    if (isRevealing && !document.hidden) showConfetti(shownCount < cards.length ? 25 : 110);
  }, [isRevealing, shownCount, cards.length]);

  const pageCards = cards
    .slice(startIndex, endIndex)
    .map((card, index) => ({ ...card, isPlaceholder: startIndex + index >= shownCount }));
  return (
    <div ref={ref} className={css.cardArea} data-sphere-area>
      {(page ?? !isLargeScreen) && (
        <NameCards
          key={startIndex}
          label={t.justDrawn}
          cards={pageCards}
          layout={page?.layout}
          phase={isRevealing ? "revealing" : "static"}
          staggerMs={isOneByOne ? 0 : Math.min(130, 1400 / pageCards.length)}
        />
      )}
      {pageCards.length < cards.length && (
        <p className={css.pageRange}>{t.pageRange(startIndex + 1, endIndex, cards.length)}</p>
      )}
    </div>
  );
}
