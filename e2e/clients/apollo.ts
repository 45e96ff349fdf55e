import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { TestContext } from "node:test";

import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache, type OperationVariables } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { OperationTypeNode } from "graphql";
import { createClient } from "graphql-ws";
import WebSocket from "ws";

/** Creates an Apollo client as Apollo's documentation does: HTTP, and graphql-ws for subscriptions. */
export function createApolloClient(t: TestContext, url: string, token?: string): ApolloClient {
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const wsClient = createClient({
    url: url.replace("http", "ws"),
    webSocketImpl: WebSocket,
    connectionParams: headers,
    retryAttempts: Infinity,
    shouldRetry: () => true,
    retryWait: () => new Promise((resolve) => setTimeout(resolve, 200)),
  });
  // If the server has already stopped, dispose rejects with the reconnection error.
  t.after(() => Promise.allSettled([wsClient.dispose()]));
  return new ApolloClient({
    cache: new InMemoryCache(),
    link: ApolloLink.split(
      ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
      new GraphQLWsLink(wsClient),
      new HttpLink({ uri: url, headers }),
    ),
  });
}

/** Runs a mutation that has one root field, asserts that it has no userErrors, and returns its payload. */
export async function runMutation<Payload>(client: ApolloClient, mutationText: string, variables?: OperationVariables) {
  const { data } = await client.mutate({ mutation: gql(mutationText), variables });
  const payload = Object.values(data as object)[0] as Payload & { userErrors: unknown[] };
  assert.deepEqual(payload.userErrors, []);
  return payload;
}

export const guestNames = ["Guest A", "Guest B", "Guest C"];

/** Publishes an activity with two seats, and returns its boardKey and a function that draws both. */
export async function publishActivity(admin: ApolloClient) {
  const { prize } = await runMutation<{ prize: { id: string } }>(
    admin,
    `mutation { createPrize(input: { name: "Kite" }) { prize { id } userErrors { code } } }`,
  );
  const { activity } = await runMutation<{ activity: { id: string; boardKey: string; tiers: [{ id: string }] } }>(
    admin,
    `mutation ($prizeId: ID!) {
      createActivity(input: { name: "Fair", tiers: [{ name: "First", prizeId: $prizeId, quantity: 2 }] }) {
        activity { id boardKey tiers { id } }
        userErrors { code }
      }
    }`,
    { prizeId: prize.id },
  );
  await runMutation(
    admin,
    `mutation ($input: AddParticipantsInput!) { addParticipants(input: $input) { userErrors { code } } }`,
    {
      input: { activityId: activity.id, participants: guestNames.map((name) => ({ ref: name, name })) },
    },
  );
  await runMutation(
    admin,
    `mutation ($id: ID!) { publishActivity(input: { activityId: $id }) { userErrors { code } } }`,
    {
      id: activity.id,
    },
  );
  const requestDraw = () =>
    runMutation<{ draw: { id: string } }>(
      admin,
      `mutation ($input: DrawPrizeInput!) { drawPrize(input: $input) { draw { id } userErrors { code } } }`,
      { input: { tierId: activity.tiers[0].id, idempotencyKey: randomUUID() } },
    );
  return { boardKey: activity.boardKey, requestDraw };
}
