import type { ApolloClient } from "@apollo/client";
import { useEffect, useReducer } from "react";
import { useClientContext } from "../shared/clientContext";
import { BoardAmendmentsDocument, BoardWinnersDocument } from "./generated";
import {
  affectsHistory,
  applyEvent,
  emptyHistory,
  getNamesVersion,
  maxAmendments,
  type BoardEvent,
  type DrawHistory,
} from "./history";

const maxWinners = 10_000;

// Deduplication is off because an in-flight request may return data from before the change that triggered this one.
export const noCacheOptions = { fetchPolicy: "no-cache", context: { queryDeduplication: false } } as const;

async function loadWinners(client: ApolloClient, boardKey: string) {
  const loadPage = async (after: string | null) =>
    (await client.query({ query: BoardWinnersDocument, variables: { boardKey, after }, ...noCacheOptions })).data?.board
      ?.winners;
  let page = await loadPage(null);
  const winners = page?.nodes ?? [];
  while (page?.pageInfo.hasNextPage && winners.length < maxWinners) {
    page = await loadPage(page.pageInfo.endCursor);
    winners.push(...(page?.nodes ?? []));
  }
  return winners;
}

async function loadHistory(client: ApolloClient, boardKey: string): Promise<DrawHistory> {
  const [winners, { data }] = await Promise.all([
    loadWinners(client, boardKey),
    client.query({ query: BoardAmendmentsDocument, variables: { boardKey, first: maxAmendments }, ...noCacheOptions }),
  ]);
  const page = data?.board?.amendments;
  return {
    winners,
    amendments: page?.nodes ?? [],
    amendmentCount: page?.totalCount ?? 0,
    loadedSeq: data?.board?.seq ?? 0,
  };
}

interface State {
  history: DrawHistory;
  namesVersion?: string;
  /** Identifies the latest load. It is 0 before the first event. */
  loadId: number;
  /** The events to apply to the result of the load in progress; undefined if there is no such load. */
  bufferedEvents?: BoardEvent[];
}

function reduceState(state: State, action: BoardEvent | { loadId: number; history: DrawHistory }): State {
  if ("loadId" in action) {
    if (action.loadId !== state.loadId || !state.bufferedEvents) return state;
    return { ...state, history: state.bufferedEvents.reduce(applyEvent, action.history), bufferedEvents: undefined };
  }
  const namesVersion = getNamesVersion(action.board);
  // Outdated names are dropped at once, even if the load then fails.
  const history = namesVersion === state.namesVersion ? state.history : emptyHistory;
  if (action.kind === "SNAPSHOT" || namesVersion !== state.namesVersion)
    return { history, namesVersion, loadId: state.loadId + 1, bufferedEvents: [] };
  if (!affectsHistory(action)) return state;
  return { ...state, history: applyEvent(history, action), bufferedEvents: state.bufferedEvents?.concat(action) };
}

/**
 * Loads the draw history when the subscription starts or restarts, and when board.namesVersion changes.
 * Every other change arrives through recordEvent, with no request.
 */
export function useDrawHistory(boardKey: string) {
  const { client } = useClientContext();
  const [{ history, loadId }, dispatch] = useReducer(reduceState, { history: emptyHistory, loadId: 0 });

  useEffect(() => {
    let isCurrent = loadId > 0;
    const loadWithRetry = () => {
      if (!isCurrent) return;
      loadHistory(client, boardKey).then(
        (loadedHistory) => dispatch({ loadId, history: loadedHistory }),
        () => setTimeout(loadWithRetry, 2000 + Math.random() * 2000),
      );
    };
    loadWithRetry();
    return () => {
      isCurrent = false;
    };
  }, [client, boardKey, loadId]);
  return { history, recordEvent: (event: BoardEvent) => dispatch(event) };
}
