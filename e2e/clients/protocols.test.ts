import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

import { ApolloClient, CombinedGraphQLErrors, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { buildClientSchema, getIntrospectionQuery, type IntrospectionQuery, validateSchema } from "graphql";
import { auditServer } from "graphql-http";
import * as sse from "graphql-sse";
import * as ws from "graphql-ws";
import WebSocket from "ws";

import { createApolloClient, publishActivity } from "./apollo.ts";
import { Site } from "./server.ts";

test("standard GraphQL protocols", { timeout: 180_000 }, async (t) => {
  const site = Site.createEmbedded(t);
  const { url } = await site.startInstance();
  const admin = createApolloClient(t, url, site.createToken("--admin"));

  await t.test("every audit of graphql-http passes", async (t) => {
    const audits = await auditServer({ url });
    t.diagnostic(`${String(audits.length)} audits`);
    assert.ok(audits.length > 0);
    assert.deepEqual(
      audits.flatMap((audit) => (audit.status === "ok" ? [] : [`${audit.name}: ${audit.reason}`])),
      [],
    );
  });

  await t.test("an introspection query with all options yields a valid schema", async () => {
    const query = getIntrospectionQuery({
      specifiedByUrl: true,
      directiveIsRepeatable: true,
      schemaDescription: true,
      inputValueDeprecation: true,
    });
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ query }),
    });
    const { data, errors } = (await response.json()) as { data: IntrospectionQuery; errors?: unknown };
    assert.equal(errors, undefined);
    assert.deepEqual(validateSchema(buildClientSchema(data)), []);
  });

  await t.test("Apollo's persisted queries send the text once", async () => {
    const requestMethods: string[] = [];
    const link = new PersistedQueryLink({
      sha256: (text) => createHash("sha256").update(text).digest("hex"),
      useGETForHashedQueries: true,
    }).concat(
      new HttpLink({
        uri: url,
        fetch: (target, options) => {
          requestMethods.push(options?.method ?? "");
          return fetch(target, options);
        },
      }),
    );
    const client = new ApolloClient({ link, cache: new InMemoryCache() });
    for (let i = 0; i < 2; i++) {
      const { data } = await client.query({ query: gql("{ site { sandbox } }"), fetchPolicy: "no-cache" });
      assert.deepEqual(data, { site: { __typename: "Site", sandbox: true } });
    }
    assert.deepEqual(requestMethods, ["GET", "POST", "GET"]);
  });

  await t.test("Apollo reads the error code of a rejected request", async (t) => {
    await assert.rejects(
      createApolloClient(t, url, "not a token").query({ query: gql("{ me { id } }") }),
      (error) => CombinedGraphQLErrors.is(error) && error.errors[0]?.extensions?.code === "UNAUTHENTICATED",
    );
  });

  const clientFactories = {
    "graphql-sse": (authorization: string) => sse.createClient({ url, headers: { authorization } }),
    "graphql-ws": (authorization: string) =>
      ws.createClient({
        url: url.replace("http", "ws"),
        webSocketImpl: WebSocket,
        connectionParams: { authorization },
      }),
  };
  for (const [name, createClient] of Object.entries(clientFactories)) {
    await t.test(`${name} runs queries, mutations and subscriptions`, async (t) => {
      const client = createClient(`Bearer ${site.createToken(`--member=${name}`)}`);
      t.after(() => client.dispose());
      const collectResults = async (query: string) => {
        const results = [];
        for await (const result of client.iterate({ query })) results.push(result);
        return results;
      };
      assert.deepEqual(await collectResults("mutation { signIn { userErrors { code } } }"), [
        { data: { signIn: { userErrors: [] } } },
      ]);
      assert.deepEqual(await collectResults("{ me { id balance } }"), [{ data: { me: { id: name, balance: 10 } } }]);

      const { boardKey, requestDraw } = await publishActivity(admin);
      const events = client.iterate({
        query: "subscription ($boardKey: String!) { drawResults(boardKey: $boardKey) { kind } }",
        variables: { boardKey },
      });
      assert.deepEqual((await events.next()).value, { data: { drawResults: { kind: "SNAPSHOT" } } });
      await requestDraw();
      assert.deepEqual((await events.next()).value, { data: { drawResults: { kind: "DRAW_COMPLETED" } } });
      await events.return?.();
    });
  }
});
