import type { FieldMergeFunction, FieldPolicy, TypePolicies } from "@apollo/client";

interface Connection {
  nodes?: unknown[];
  pageInfo?: { endCursor?: string | null };
  totalCount?: number;
}

/** Appends a page that was fetched with `after`. A first page replaces the list. */
const mergePage: FieldMergeFunction<Connection> = (existing, incoming, { args }) => {
  if (!existing || !args?.after) return incoming;
  // The page is a duplicate, or continues a list that has since been replaced.
  if (args.after !== existing.pageInfo?.endCursor) return existing;
  return { ...existing, ...incoming, nodes: [...(existing.nodes ?? []), ...(incoming.nodes ?? [])] };
};

/** The policy of a paged field. Every argument but `after`, such as a filter or `first`, selects a separate list. */
export const connectionPolicy: FieldPolicy<Connection> = {
  keyArgs: (args) =>
    Object.keys(args ?? {})
      .filter((name) => name !== "after")
      .sort(),
  merge: mergePage,
};

/** For a list that only grows. Responses can arrive out of order, so a first page with a lower totalCount is stale. */
const appendOnlyPolicy: FieldPolicy<Connection> = {
  ...connectionPolicy,
  merge(existing, incoming, options) {
    const isStale = !options.args?.after && (incoming.totalCount ?? Infinity) < (existing?.totalCount ?? 0);
    return existing && isStale ? existing : mergePage(existing, incoming, options);
  },
};

/** The policies of every paged field that a member or a board can read. */
export const typePolicies: TypePolicies = {
  Query: { fields: { shopOffers: connectionPolicy, entryOffers: connectionPolicy } },
  Member: {
    fields: {
      ledger: appendOnlyPolicy,
      spins: appendOnlyPolicy,
      awards: connectionPolicy,
      entries: connectionPolicy,
      gifts: connectionPolicy,
      wins: connectionPolicy,
    },
  },
  Inbox: { fields: { messages: connectionPolicy } },
  Wheel: { fields: { periods: connectionPolicy } },
  Board: { fields: { winners: connectionPolicy, amendments: connectionPolicy } },
  // It has no id, and is identified by the arguments of Query.leaderboard.
  Leaderboard: { merge: true, fields: { entries: connectionPolicy } },
  Rules: { keyFields: [] },
  // Without these, an app's own query of the site would replace the accent that the components read.
  Site: { merge: true },
  Branding: { merge: true },
  Palette: { merge: true },
  // A slice as it was at one spin: spins of the same slice may have different labels.
  SpunSlice: { keyFields: false },
};
