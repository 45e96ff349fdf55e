import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, type TypePolicies } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { isSubscriptionOperation } from "@apollo/client/utilities";
import { tap, timeout } from "rxjs";
import { Connection } from "./connection";
import { createSocket, type SocketOptions } from "./socket";
import { buildAuthorization } from "./token";

declare module "@apollo/client" {
  interface DefaultContext {
    /** Overrides the client's timeoutMs for one operation. */
    timeoutMs?: number;
  }
}

export type Client = ApolloClient & { connection: Connection };

interface ClientOptions {
  /** The server's base URL. By default it is the server of the built-in page. */
  server?: string;
  token?: string | null;
  /** By default the socket authenticates with token. */
  socketOptions?: SocketOptions;
  /** A query or mutation with no response after this long is aborted, and fails like a network error. */
  timeoutMs?: number;
  typePolicies?: TypePolicies;
  /** Creates the link for queries and mutations. A page that uploads files passes an upload link. */
  createHttpLink?: (options: { uri: string; headers: Record<string, string> }) => ApolloLink;
}

/** Creates an Apollo client that sends subscriptions over a WebSocket and other operations over HTTP. */
export function createApolloClient({
  server,
  token = null,
  socketOptions = { token },
  timeoutMs = 10_000,
  typePolicies,
  createHttpLink = (options) => new HttpLink(options),
}: ClientOptions = {}): Client {
  const connection = new Connection(server);
  const timeoutLink = new ApolloLink((operation, forward) =>
    forward(operation).pipe(
      timeout(operation.getContext().timeoutMs ?? timeoutMs),
      tap(() => connection.recordResponse()),
    ),
  );
  // Created on first use, because server-side rendering has no WebSocket.
  let socketLink: GraphQLWsLink | undefined;
  const client = new ApolloClient({
    link: ApolloLink.split(
      ({ query }) => isSubscriptionOperation(query),
      new ApolloLink((operation) =>
        (socketLink ??= new GraphQLWsLink(createSocket(connection, socketOptions))).request(operation),
      ),
      timeoutLink.concat(createHttpLink({ uri: connection.graphqlUrl, headers: buildAuthorization(token) })),
    ),
    cache: new InMemoryCache({ typePolicies }),
  });
  return Object.assign(client, { connection });
}
