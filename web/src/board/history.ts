import type { AmendmentFragment, BoardEventsSubscription, WinnerFragment } from "./generated";

export type BoardEvent = BoardEventsSubscription["drawResults"];

/** The current winners, oldest first, and the latest amendments, newest first, of an activity. */
export interface DrawHistory {
  winners: WinnerFragment[];
  amendments: AmendmentFragment[];
  amendmentCount: number;
  /** The board's seq when amendments was loaded. */
  loadedSeq: number;
}

export const emptyHistory: DrawHistory = { winners: [], amendments: [], amendmentCount: 0, loadedSeq: 0 };

export const maxAmendments = 200;

/** Returns a value that changes when the names loaded so far no longer apply, as with another board. */
export const getNamesVersion = ({ id, namesVersion }: BoardEvent["board"]) => `${id} ${namesVersion}`;

export const holdsSeat = ({ status }: WinnerFragment) => status === "WON" || status === "CLAIMED";

/** Reports whether applyEvent can change a history. */
export const affectsHistory = ({ draw, amendments }: BoardEvent) => draw !== null || amendments.totalCount > 0;

/** Returns history after event. history may already include event, if it was loaded after the event was stored. */
export function applyEvent(history: DrawHistory, event: BoardEvent): DrawHistory {
  // A completed, forfeited or voided draw comes with the current status of each of its winners.
  const changedWinners = event.draw?.winners ?? [];
  const changedIds = new Set(changedWinners.map(({ id }) => id));
  const winners = [...history.winners.filter(({ id }) => !changedIds.has(id)), ...changedWinners.filter(holdsSeat)];
  winners.sort((a, b) => Number(a.id) - Number(b.id));
  if (event.seq <= history.loadedSeq) return { ...history, winners };

  // An amendment whose event was deferred can be loaded before that event.
  const { nodes, totalCount } = event.amendments;
  const newAmendments = nodes.filter(({ id }) => !history.amendments.some((amendment) => amendment.id === id));
  const isKnown = newAmendments.length === 0;
  return {
    ...history,
    winners,
    amendments: [...newAmendments, ...history.amendments].slice(0, maxAmendments),
    amendmentCount: history.amendmentCount + (isKnown ? 0 : totalCount - nodes.length + newAmendments.length),
  };
}
