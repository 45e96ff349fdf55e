import { useApolloClient } from "@apollo/client/react";
import { useThrottledValue } from "@mantine/hooks";
import { useEffect, useMemo, useState } from "react";
import { useRetry } from "../shared/useLiveData";
import { BoardSampleNamesDocument, type BoardFragment, type WinnerFragment } from "./generated";
import { noCacheOptions } from "./useDrawHistory";

/** Every phone loads the sample, so joins must not reload it often. */
const minReloadIntervalMs = 30_000;
const noNames: string[] = [];

/** Returns what the sample depends on, apart from the winners. */
const getSampleKey = ({ namesVersion, wallVersion, stage }: BoardFragment) => ({
  namesVersion,
  wallVersion,
  tierId: stage.tier?.id,
});

/** Returns a value that changes when the sample must be loaded. No draw, forfeit or void changes it. */
function useSampleKey(board: BoardFragment) {
  const { rollId } = board.stage;
  const throttledVersion = useThrottledValue(board.wallVersion, minReloadIntervalMs);
  const [key, setKey] = useState(getSampleKey(board));
  const [previousRollId, setPreviousRollId] = useState(rollId);
  if (rollId !== previousRollId) setPreviousRollId(rollId);

  const currentKey = getSampleKey(board);
  const isPoolChanged = currentKey.wallVersion !== key.wallVersion;
  const isNewRoll = rollId !== null && rollId !== previousRollId;
  if (
    currentKey.namesVersion !== key.namesVersion ||
    (isPoolChanged && throttledVersion > key.wallVersion) ||
    (isNewRoll && (isPoolChanged || currentKey.tierId !== key.tierId))
  ) {
    setKey(currentKey);
  }
  return key;
}

/** Removes from names the winners who cannot win the tier on stage, unless that would leave nobody. */
function removeIneligibleNames(
  names: string[],
  { tiers, stage, winsPerPerson }: BoardFragment,
  winners: WinnerFragment[],
) {
  const bonusTierIds = new Set(tiers.filter((tier) => tier.openToPreviousWinners).map(({ id }) => id));
  const isBonusStage = stage.tier !== null && bonusTierIds.has(stage.tier.id);
  const winCounts = new Map<string, number>();
  for (const { name, tier } of winners) {
    const isCounted = isBonusStage ? tier.id === stage.tier?.id : !bonusTierIds.has(tier.id);
    if (isCounted) winCounts.set(name, (winCounts.get(name) ?? 0) + 1);
  }
  const eligibleNames = names.filter((name) => (winCounts.get(name) ?? 0) < (isBonusStage ? 1 : winsPerPerson));
  return eligibleNames.length > 0 ? eligibleNames : names;
}

/** Returns the names for the plain roll. They are loaded ahead of it, because a draw need not follow a host's roll. */
export function useRollNames(boardKey: string, board: BoardFragment, winners: WinnerFragment[], isEnabled: boolean) {
  const client = useApolloClient();
  const key = useSampleKey(board);
  const [loaded, setLoaded] = useState({ namesVersion: key.namesVersion, names: noNames });
  const [error, setError] = useState<unknown>();
  const [retryCount, setRetryCount] = useState(0);
  useRetry(error, () => setRetryCount(retryCount + 1));

  useEffect(() => {
    if (!isEnabled) return;
    let isCurrent = true;
    client.query({ query: BoardSampleNamesDocument, variables: { boardKey }, ...noCacheOptions }).then(
      ({ data }) =>
        isCurrent && setLoaded({ namesVersion: key.namesVersion, names: data?.board?.sampleNames ?? noNames }),
      (cause: unknown) => isCurrent && setError(cause),
    );
    return () => {
      isCurrent = false;
    };
  }, [client, boardKey, key, isEnabled, retryCount]);

  // Outdated names are dropped at once, even if the load then fails.
  const names = loaded.namesVersion === board.namesVersion ? loaded.names : noNames;
  return useMemo(() => removeIneligibleNames(names, board, winners), [names, board, winners]);
}
