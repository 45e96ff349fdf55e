// Mercurius, with its query compiler on.
import Fastify from "fastify";
import mercurius, { type MercuriusContext } from "mercurius";
import { port, typeDefs } from "./setup.ts";

const app = Fastify();
await app.register(mercurius, {
  schema: typeDefs,
  jit: 1,
  subscription: true,
  resolvers: {
    Subscription: {
      drawResults: {
        subscribe: (_root: unknown, _args: unknown, { pubsub }: MercuriusContext) => pubsub.subscribe("board"),
      },
    },
  },
});
app.post("/publish", (request, reply) => {
  app.graphql.pubsub.publish({ topic: "board", payload: { drawResults: request.body } });
  return reply.send();
});
await app.listen({ host: "127.0.0.1", port });
