import { useRef, useState } from "react";
import { useLiveData, useRetry } from "../shared/useLiveData";
import { BoardEventsDocument, type BoardFragment } from "./generated";
import { emptyHistory, type BoardEvent, type DrawHistory } from "./history";
import { useDrawHistory } from "./useDrawHistory";
import { countShownWinners, useRevealQueue, type Reveal } from "./useRevealQueue";

/** Removes from history, and from each tier's count, the winners whom reveals have not shown yet. */
function concealWinners(board: BoardFragment, history: DrawHistory, reveals: Reveal[]) {
  if (reveals.length === 0) return { board, history };
  const concealedIds = new Set(
    reveals.flatMap((reveal) => reveal.draw.winners.slice(countShownWinners(reveal)).map(({ id }) => id)),
  );
  const concealed = history.winners.filter(({ id }) => concealedIds.has(id));
  const tiers = board.tiers.map((tier) => ({
    ...tier,
    held: Math.max(tier.held - concealed.filter((winner) => winner.tier.id === tier.id).length, 0),
  }));
  const winners = history.winners.filter(({ id }) => !concealedIds.has(id));
  return { board: { ...board, tiers }, history: { ...history, winners } };
}

/**
 * Subscribes to a board, and keeps its draw history current from the events. A new winner enters the history when
 * their step of the reveal starts, or lagStepCount steps later.
 */
export function useBoard(boardKey: string, lagStepCount = 0) {
  const { history, recordEvent } = useDrawHistory(boardKey);
  const { reveals, onEvent } = useRevealQueue();
  const [latest, setLatest] = useState<{ boardKey: string; board: BoardFragment }>();
  const board = latest?.boardKey === boardKey ? latest.board : undefined;
  const announcedDrawId = useRef<string>(undefined);

  function updateBoard({ seq, kind, draw, board: next }: BoardEvent) {
    if (kind === "SNAPSHOT") announcedDrawId.current = next.lastDraw?.id;
    if (kind === "DRAW_COMPLETED") announcedDrawId.current = draw?.id;
    // An event's board may include a later draw, which must not be shown before its own event queues the reveal.
    if (seq >= next.seq || !next.lastDraw || next.lastDraw.id === announcedDrawId.current)
      setLatest({ boardKey, board: next });
  }
  const { isNotFound, isOffline, error, restart } = useLiveData(
    BoardEventsDocument,
    { boardKey },
    ({ drawResults }) => {
      recordEvent(drawResults);
      onEvent(drawResults);
      updateBoard(drawResults);
    },
  );
  // A key that has never worked may belong to a draft, which can be published at any time.
  useRetry(isNotFound && !board ? error : undefined, restart);

  const laggedReveals = reveals.map(({ draw, step }) => ({ draw, step: step - lagStepCount }));
  const view =
    board && !isNotFound ? concealWinners(board, history, laggedReveals) : { board: undefined, history: emptyHistory };
  return { ...view, reveal: view.board && reveals[0], isNotFound, isOffline, error };
}
