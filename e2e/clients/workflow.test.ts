import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { EventEmitter, on } from "node:events";
import { test, type TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";

import { type ApolloClient, gql, type TypedDocumentNode } from "@apollo/client";
import { Kafka, logLevel } from "kafkajs";

import { createApolloClient, guestNames, publishActivity, runMutation } from "./apollo.ts";
import { Site, type Instance } from "./server.ts";

const timeout = 180_000;

interface Me {
  balance: number;
  streak: { current: number };
  calendar: { days: { status: string }[] };
}

const meQuery: TypedDocumentNode<{ me: Me }> = gql`
  {
    me {
      id
      balance
      streak {
        id
        current
      }
      calendar {
        id
        days {
          status
        }
      }
    }
  }
`;

interface DrawEvent {
  seq: number;
  kind: string;
  board: { winners: { nodes: { name: string }[] } };
}

const drawResultsSubscription: TypedDocumentNode<{ drawResults: DrawEvent }, { boardKey: string }> = gql`
  subscription ($boardKey: String!) {
    drawResults(boardKey: $boardKey) {
      seq
      kind
      board {
        id
        winners {
          nodes {
            id
            name
          }
        }
      }
    }
  }
`;

/** Signs in on 1, 2 and 4 March, then retroactively for 3 March. */
async function createStreak(admin: ApolloClient, member: ApolloClient) {
  for (const day of ["01", "02", "04"]) {
    await runMutation(admin, `mutation ($now: DateTime) { setClock(input: { now: $now }) { userErrors { code } } }`, {
      now: `2027-03-${day}T12:00:00Z`,
    });
    await runMutation(member, `mutation { signIn { userErrors { code } } }`);
  }
  await runMutation(member, `mutation { retroactiveSignIn(input: { date: "2027-03-03" }) { userErrors { code } } }`);
}

async function assertStreak(member: ApolloClient) {
  const { data } = await member.query({ query: meQuery, fetchPolicy: "network-only" });
  assert.ok(data);
  assert.deepEqual(
    data.me.calendar.days.slice(0, 5).map((day) => day.status),
    ["SIGNED", "SIGNED", "RETROACTIVE", "SIGNED", "FUTURE"],
  );
  assert.equal(data.me.streak.current, 4);
  assert.equal(
    data.me.balance,
    3 * 10 - 20 + 20,
    "three sign-ins, the retroactive sign-in's price and the three-day reward",
  );
}

/** Subscribes, and returns a function that waits for the next event. */
function subscribeToBoard(t: TestContext, client: ApolloClient, boardKey: string) {
  const emitter = new EventEmitter();
  const events = on(emitter, "event");
  const subscription = client
    .subscribe({ query: drawResultsSubscription, variables: { boardKey } })
    .subscribe(({ data, error }) => {
      emitter.emit(error ? "error" : "event", error ?? data?.drawResults);
    });
  t.after(() => {
    subscription.unsubscribe();
  });
  return async () => {
    const [{ kind, seq, board }] = (await events.next()).value as [DrawEvent];
    return { kind, seq, winners: board.winners.nodes.map((winner) => winner.name) };
  };
}

async function drawAndAssertEvents(t: TestContext, admin: ApolloClient, board: ApolloClient) {
  const activity = await publishActivity(admin);
  const readNextEvent = subscribeToBoard(t, board, activity.boardKey);
  const snapshot = await readNextEvent();
  assert.deepEqual([snapshot.kind, snapshot.winners], ["SNAPSHOT", []]);

  const { draw } = await activity.requestDraw();

  const completed = await readNextEvent();
  assert.deepEqual([completed.kind, completed.seq], ["DRAW_COMPLETED", snapshot.seq + 1]);
  assert.equal(guestNames.filter((guest) => completed.winners.includes(guest)).length, 2);
  return { readNextEvent, completed, drawId: draw.id };
}

/** Waits until the instance reports Kafka as ready. Before that, it dispatches jobs directly to the workers. */
async function waitForKafka({ host }: Instance, adminToken: string) {
  for (;;) {
    const metrics = await fetch(`http://${host}/metrics`, { headers: { authorization: `Bearer ${adminToken}` } });
    if ((await metrics.text()).includes("\nluckyday_kafka_ready 1")) return;
    await setTimeout(100);
  }
}

async function consumeFirstJob(t: TestContext, brokers: string, topic: string) {
  const consumer = new Kafka({ brokers: brokers.split(","), logLevel: logLevel.NOTHING }).consumer({
    groupId: randomUUID(),
    maxWaitTimeInMs: 100,
  });
  t.after(() => consumer.disconnect());
  await consumer.subscribe({ topic, fromBeginning: true });
  const value = await new Promise((resolve, reject) => {
    consumer.run({ eachMessage: ({ message }) => Promise.resolve(message.value).then(resolve) }).catch(reject);
  });
  return JSON.parse(String(value)) as { kind: string; payload: unknown };
}

test("sign-ins and a draw on the embedded database, across a restart", { timeout }, async (t) => {
  const site = Site.createEmbedded(t);
  const server = await site.startInstance();
  const admin = createApolloClient(t, server.url, site.createToken("--admin"));
  const member = createApolloClient(t, server.url, site.createToken("--member=ada"));

  await createStreak(admin, member);
  await assertStreak(member);
  const { readNextEvent, completed } = await drawAndAssertEvents(t, admin, createApolloClient(t, server.url));

  await server.stop();
  await site.startInstance(`--listen=${server.host}`);

  const { kind, seq, winners } = await readNextEvent();
  assert.deepEqual([kind, winners], ["SNAPSHOT", completed.winners], "the subscription reconnects automatically");
  // The restart of the private PostgreSQL renews the seed, in one event that may precede the snapshot.
  assert.ok([completed.seq, completed.seq + 1].includes(seq), `unexpected seq ${String(seq)}`);
  await assertStreak(member);
});

test("sign-ins and a draw on PostgreSQL, Redis and Kafka, across instances and a restart", { timeout }, async (t) => {
  const { LUCKYDAY_TEST_DATABASE_URL: postgresUrl, LUCKYDAY_TEST_REDIS_URL: redisUrl } = process.env;
  const { LUCKYDAY_TEST_KAFKA_BROKERS: brokers, LUCKYDAY_TEST_REQUIRE_SERVERS: requireServers } = process.env;
  if (!postgresUrl || !redisUrl || !brokers) {
    const reason = "LUCKYDAY_TEST_DATABASE_URL, _REDIS_URL and _KAFKA_BROKERS are not all set";
    assert.notEqual(requireServers, "1", reason);
    t.skip(reason);
    return;
  }
  const prefix = `test-${randomUUID()}`;
  const site = await Site.createExternal(
    t,
    postgresUrl,
    `--redis-url=${redisUrl}`,
    `--kafka-brokers=${brokers}`,
    `--kafka-prefix=${prefix}`,
  );
  const [first, second, worker] = await Promise.all([
    site.startInstance("--role=api"),
    site.startInstance("--role=api"),
    site.startInstance("--role=worker"),
  ]);
  const adminToken = site.createToken("--admin");
  const admin = createApolloClient(t, first.url, adminToken);
  const memberToken = site.createToken("--member=ada");

  await createStreak(admin, createApolloClient(t, first.url, memberToken));
  const member = createApolloClient(t, second.url, memberToken);
  await assertStreak(member);
  await waitForKafka(first, adminToken);
  const { readNextEvent, completed, drawId } = await drawAndAssertEvents(t, admin, createApolloClient(t, second.url));

  const job = await consumeFirstJob(t, brokers, `${prefix}.draws.jobs`);
  assert.deepEqual([job.kind, job.payload], ["draw", { draw: drawId }]);

  await Promise.all([first.stop(), second.stop(), worker.stop()]);
  await site.startInstance("--role=api", `--listen=${second.host}`);

  assert.deepEqual(await readNextEvent(), { ...completed, kind: "SNAPSHOT" });
  await assertStreak(member);
});
