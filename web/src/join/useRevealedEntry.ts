import { useEffect, useState } from "react";
import { revealLeadInMs, revealStepMs } from "../shared/reveal";
import type { EntryFragment } from "./generated";

/** Returns entry, except that a new win is held back until the board has revealed it. */
export function useRevealedEntry(entry: EntryFragment) {
  const [revealedEntry, setRevealedEntry] = useState(entry);
  const [revealedWinId, setRevealedWinId] = useState<string>();
  const newWin = entry.wins.findLast((win) => !revealedEntry.wins.some(({ id }) => id === win.id));
  const concealedWin = newWin?.id === revealedWinId ? undefined : newWin;
  if (!concealedWin && revealedEntry !== entry) setRevealedEntry(entry);

  const { id, revealStepCount = 0 } = concealedWin ?? {};
  useEffect(() => {
    if (!id) return;
    const timer = setTimeout(() => setRevealedWinId(id), revealLeadInMs + revealStepCount * revealStepMs);
    return () => clearTimeout(timer);
  }, [id, revealStepCount]);
  return revealedEntry;
}
