import { useEffect, useRef, useState } from "react";
import { revealLeadInMs, revealStepMs } from "../shared/reveal";
import type { DrawResultFragment } from "./generated";
import { getNamesVersion, type BoardEvent } from "./history";

const maxQueueLength = 20;

/** A draw whose winners have not all been shown. step is 0 until the first of them appears. */
export interface Reveal {
  draw: DrawResultFragment;
  step: number;
}

/** Returns the number of winners that are visible during step. */
export const countShownWinners = ({ draw, step }: Reveal) =>
  step < draw.revealStepCount ? Math.max(step, 0) : draw.winners.length;

function advanceQueue([current, ...others]: Reveal[]) {
  return current && current.step < current.draw.revealStepCount
    ? [{ ...current, step: current.step + 1 }, ...others]
    : others;
}

/**
 * Queues each draw that completes during the subscription, and steps through the first one's reveal.
 * SNAPSHOT events are not queued, so a reload or a reconnect does not replay a reveal.
 */
export function useRevealQueue() {
  const [reveals, setReveals] = useState<Reveal[]>([]);
  const namesVersion = useRef<string>(undefined);
  const [drawId, step] = [reveals[0]?.draw.id, reveals[0]?.step];

  useEffect(() => {
    if (!drawId) return;
    const timer = setTimeout(
      () => setReveals((queue) => (queue[0]?.draw.id === drawId ? advanceQueue(queue) : queue)),
      step === 0 ? revealLeadInMs : revealStepMs,
    );
    return () => clearTimeout(timer);
  }, [drawId, step]);

  function onEvent({ kind, draw, board }: BoardEvent) {
    // Queued draws may hold names that have since been erased or masked.
    if (getNamesVersion(board) !== namesVersion.current) setReveals([]);
    namesVersion.current = getNamesVersion(board);
    if (!draw) return;
    if (kind === "DRAW_COMPLETED") setReveals((queue) => [...queue, { draw, step: 0 }].slice(-maxQueueLength));
    if (kind === "WIN_FORFEITED")
      setReveals((queue) => queue.map((reveal) => (reveal.draw.id === draw.id ? { ...reveal, draw } : reveal)));
    if (kind === "DRAW_VOIDED") setReveals((queue) => queue.filter((reveal) => reveal.draw.id !== draw.id));
  }
  return { reveals, onEvent };
}
