// The store's backend: its own GraphQL API, the token endpoint and the built frontend.
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import express from "express";
import { buildSchema } from "graphql";
import { createHandler } from "graphql-http/lib/use/express";
import { luckydayUrl, requireEnv, signToken } from "./luckyday";
import { listOrders, placeOrder, products, returnOrder } from "./orders";

for (const name of ["LUCKYDAY_JWT_SECRET", "LUCKYDAY_API_KEY"]) requireEnv(name);

// The example has no login. Take this ID from your session, never from a request parameter.
const customerId = "ada";

const schema = buildSchema(`
  type Product { id: ID!, name: String!, price: Int!, points: Int! }
  type Order { id: ID!, product: Product!, isReturned: Boolean! }
  type Query {
    luckydayUrl: String!
    products: [Product!]!
    orders: [Order!]!
  }
  type Mutation {
    placeOrder(orderId: ID!, productId: ID!): Order!
    returnOrder(orderId: ID!): Order!
  }
`);

const rootValue = {
  luckydayUrl,
  products,
  orders: () => listOrders(customerId),
  placeOrder: (args: { orderId: string; productId: string }) => placeOrder(customerId, args.orderId, args.productId),
  returnOrder: (args: { orderId: string }) => returnOrder(customerId, args.orderId),
};

const app = express();
app.post("/api/graphql", createHandler({ schema, rootValue }));
// The browser calls this for its first token, and again whenever that token expires.
app.post("/api/luckyday-token", async (_, response) => {
  response.type("text").send(await signToken(customerId));
});
app.use(express.static(fileURLToPath(new URL("../dist", import.meta.url))));

const server = app.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`Storefront: http://localhost:${(server.address() as AddressInfo).port}`);
});
