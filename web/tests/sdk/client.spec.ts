import { randomUUID } from "node:crypto";
import { InMemoryCache } from "@apollo/client";
import { typePolicies } from "../../sdk/src/core/cache";
import { createLuckydayClient, type LuckydayClient } from "../../sdk/src/core/LuckydayClient";
import type { Server } from "../support/server";
import { expect, test } from "../support/test";
import {
  FilteredLedgerDocument,
  GrantAmountDocument,
  OwnBalanceDocument,
  OwnSignInDocument,
  RankedPageDocument,
  UncountedLedgerDocument,
  type FilteredLedgerQueryVariables,
} from "./generated";

// These tests run the package's client in Node, and open no browser.

const signExpiredToken = (server: Server, memberId: string) => server.signToken(memberId, { exp: 1 });

const queryMember = async ({ apolloClient }: LuckydayClient) =>
  (await apolloClient.query({ query: OwnBalanceDocument, context: { queryDeduplication: false } })).data?.me;

test("the cache keeps one ledger for each filter and page size", async ({ server }) => {
  const memberId = randomUUID();
  const grantPoints = (amount: number) => server.execute(GrantAmountDocument, { memberId, amount, key: randomUUID() });
  for (const amount of [1, 2, 3]) await grantPoints(amount);
  const { apolloClient } = createLuckydayClient({ server: server.url, token: server.signToken(memberId) });
  const loadLedger = async (variables: FilteredLedgerQueryVariables) =>
    (await apolloClient.query({ query: FilteredLedgerDocument, variables, fetchPolicy: "network-only" })).data?.me
      .ledger;
  const readAmounts = (variables: FilteredLedgerQueryVariables) =>
    apolloClient.readQuery({ query: FilteredLedgerDocument, variables })?.me.ledger.nodes.map(({ amount }) => amount);

  const grants: FilteredLedgerQueryVariables = { filter: { kinds: ["GRANT"] } };
  const spends: FilteredLedgerQueryVariables = { filter: { kinds: ["SPEND"] } };
  const after = (await loadLedger(grants))?.pageInfo.endCursor;
  expect(readAmounts(spends)).toBeUndefined();
  for (const variables of [spends, {}, { ...grants, first: 1 }, { ...grants, after }, { ...grants, after }])
    await loadLedger(variables);
  expect([grants, spends, {}, { ...grants, first: 1 }].map(readAmounts)).toEqual([[3, 2, 1], [], [3, 2], [3]]);

  await test.step("a stale first page is ignored, and one without totalCount is not", async () => {
    const staleData = apolloClient.readQuery({ query: FilteredLedgerDocument });
    await grantPoints(4);
    await loadLedger({});
    apolloClient.writeQuery({ query: FilteredLedgerDocument, data: staleData });
    expect(readAmounts({})).toEqual([4, 3]);
    await grantPoints(5);
    await apolloClient.query({ query: UncountedLedgerDocument, fetchPolicy: "network-only" });
    expect(apolloClient.readQuery({ query: UncountedLedgerDocument })?.me.ledger.nodes[0]?.amount).toBe(5);
  });
});

test("the cache joins the pages of each leaderboard", () => {
  const cache = new InMemoryCache({ typePolicies });
  const pages = [
    ["STREAK", 1],
    ["POINTS_EVER", 1],
    ["STREAK", 2],
  ] as const;
  for (const [by, rank] of pages) {
    const entries = {
      __typename: "LeaderboardEntryConnection" as const,
      nodes: [{ __typename: "LeaderboardEntry" as const, rank }],
      pageInfo: { __typename: "PageInfo" as const, endCursor: String(rank) },
    };
    const variables = { by, after: rank > 1 ? String(rank - 1) : null };
    cache.writeQuery({
      query: RankedPageDocument,
      variables,
      data: { leaderboard: { __typename: "Leaderboard", entries } },
    });
  }
  const readRanks = (by: "STREAK" | "POINTS_EVER") =>
    cache
      .readQuery({ query: RankedPageDocument, variables: { by } })
      ?.leaderboard.entries.nodes.map(({ rank }) => rank);
  expect([readRanks("STREAK"), readRanks("POINTS_EVER")]).toEqual([[1, 2], [1]]);
});

test("concurrent requests share one token renewal and are retried", async ({ server }) => {
  const memberId = randomUUID();
  for (const token of [undefined, signExpiredToken(server, memberId)]) {
    let callCount = 0;
    const getToken = () => server.signToken(memberId, { jti: String(++callCount) });
    const client = createLuckydayClient({ server: `${server.url}/`, token, getToken });
    const members = await Promise.all([client, client, client].map(queryMember));
    expect(members.map((member) => member?.id)).toEqual([memberId, memberId, memberId]);
    expect(callCount).toBe(1);
  }
});

test("renewal backs off while every token is rejected, and setToken recovers", async ({ server }) => {
  const memberId = randomUUID();
  let callCount = 0;
  const client = createLuckydayClient({
    server: server.url,
    getToken: () => server.signToken(memberId, { exp: ++callCount }),
  });
  const requestCount = 6;
  for (let index = 0; index < requestCount; index++) await expect(queryMember(client)).rejects.toThrow("expired");
  expect(callCount).toBeLessThan(requestCount);
  client.setToken(server.signToken(memberId));
  expect((await queryMember(client))?.id).toBe(memberId);
});

test("a result of getToken that is not a JWT is a failure, and the next call recovers", async ({ server }) => {
  const memberId = randomUUID();
  const results = ["<html>\n502 Bad Gateway\n</html>", `${server.signToken(memberId)}\n`];
  const client = createLuckydayClient({ server: server.url, getToken: () => results.shift() ?? "" });
  // The first operation starts without a member, so the token that it receives starts a new session.
  await expect(queryMember(client)).rejects.toThrow("The member changed");
  expect((await queryMember(client))?.id).toBe(memberId);
});

test("setToken(null) after a login ends the backoff of a logged-out user", async ({ server }) => {
  const memberId = randomUUID();
  let token = "";
  const client = createLuckydayClient({ server: server.url, getToken: () => token });
  await expect(queryMember(client)).rejects.toMatchObject({ errors: [{ extensions: { code: "UNAUTHENTICATED" } }] });
  token = server.signToken(memberId);
  client.setToken(null);
  expect((await queryMember(client))?.id).toBe(memberId);
});

test("another member's token drops the cache, and a mutation is not retried with it", async ({ server }) => {
  const [firstId, secondId] = [randomUUID(), randomUUID()];
  const getToken = () => server.signToken(secondId);
  const client = createLuckydayClient({ server: server.url, token: server.signToken(firstId), getToken });
  expect((await queryMember(client))?.id).toBe(firstId);

  client.setToken(signExpiredToken(server, firstId));
  expect(client.apolloClient.readQuery({ query: OwnBalanceDocument })?.me.id).toBe(firstId);
  await expect(client.apolloClient.mutate({ mutation: OwnSignInDocument })).rejects.toThrow("The member changed");
  expect(client.apolloClient.readQuery({ query: OwnBalanceDocument })).toBeNull();
  expect(await queryMember(client)).toMatchObject({ id: secondId, balance: 0 });
});

test("an invalid server is rejected by name", () => {
  for (const server of ["", "example.com", "https://example.com/?a"])
    expect(() => createLuckydayClient({ server })).toThrow("server must be");
});
