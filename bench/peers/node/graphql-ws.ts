// graphql-ws on ws and graphql-js.
import { EventEmitter, on } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { buildSchema } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { WebSocketServer } from "ws";
import { port, typeDefs } from "./setup.ts";

const boards = new EventEmitter().setMaxListeners(0);

const server = createServer((request, response) => {
  if (request.method !== "POST") {
    response.end();
    return;
  }
  void json(request).then((event) => {
    boards.emit("event", event);
    response.end();
  });
});

async function* drawResults() {
  for await (const [event] of on(boards, "event") as AsyncIterable<[unknown]>) {
    yield { drawResults: event };
  }
}

useServer(
  { schema: buildSchema(typeDefs), roots: { subscription: { drawResults } } },
  new WebSocketServer({ server, path: "/graphql" }),
);
server.listen(port, "127.0.0.1");
