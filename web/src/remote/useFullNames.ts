import { skipToken, useApolloClient, useSubscription } from "@apollo/client/react";
import { useRef, useState } from "react";
import { useRetry } from "../shared/useLiveData";
import {
  FullNameEventsDocument,
  FullNamesDocument,
  type FullNameFragment,
  type FullNamesQuery,
  type RemoteActivityFragment,
} from "./generated";

/**
 * Returns a function that replaces a winner's masked name with their full name. The names are loaded once for each
 * connection and namesVersion, and events carry the new ones. It sends nothing unless the activity masks names.
 */
export function useFullNames({ id: activityId, boardKey, maskNames }: RemoteActivityFragment) {
  const client = useApolloClient();
  const [namesById, setNamesById] = useState<Partial<Record<string, string | null>>>({});
  const [loadError, setLoadError] = useState<unknown>();
  const namesVersion = useRef<number>(undefined);

  const addNames = (winners: FullNameFragment[]) =>
    setNamesById((names) => ({ ...names, ...Object.fromEntries(winners.map(({ id, fullName }) => [id, fullName])) }));

  async function loadNames(version: number) {
    let page: FullNamesQuery["winners"] | undefined;
    do {
      const variables = { activityId, after: page?.pageInfo.endCursor };
      const context = { queryDeduplication: false };
      page = (await client.query({ query: FullNamesDocument, variables, context, fetchPolicy: "no-cache" })).data
        ?.winners;
      // A response of an earlier version may hold a name that has been erased since.
      if (!page || namesVersion.current !== version) return;
      addNames(page.nodes);
    } while (page.pageInfo.hasNextPage);
  }

  const { error, restart } = useSubscription(
    FullNameEventsDocument,
    !maskNames
      ? skipToken
      : {
          variables: { boardKey },
          fetchPolicy: "no-cache",
          onData: ({ data: { data } }) => {
            if (!data) return;
            const { kind, board, draw } = data.drawResults;
            const isNewVersion = board.namesVersion !== namesVersion.current;
            namesVersion.current = board.namesVersion;
            if (isNewVersion) setNamesById({});
            if (isNewVersion || kind === "SNAPSHOT") loadNames(board.namesVersion).catch(setLoadError);
            if (draw) addNames(draw.winners);
          },
        },
  );
  useRetry(error ?? loadError, () => maskNames && restart());

  return <Winner extends { id: string; name: string }>(winner: Winner): Winner =>
    maskNames ? { ...winner, name: namesById[winner.id] ?? winner.name } : winner;
}
