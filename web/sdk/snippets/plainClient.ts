// #region example
import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { isSubscriptionOperation } from "@apollo/client/utilities";
import { typePolicies } from "@luckyday/react/core";
import { createClient } from "graphql-ws";

/** getToken is called for each request, so it should reuse a token until shortly before it expires. */
export function createPlainClient(server: string, getToken: () => Promise<string>) {
  const getAuthorization = async () => ({ authorization: `Bearer ${await getToken()}` });
  const socket = createClient({
    url: `${server.replace(/^http/, "ws")}/graphql`,
    connectionParams: getAuthorization,
    // With its defaults, graphql-ws does not survive a server restart.
    shouldRetry: () => true,
    retryAttempts: Infinity,
    retryWait: () => new Promise((resolve) => setTimeout(resolve, 1000 + Math.random() * 2000)),
  });
  const authLink = new SetContextLink(async () => ({ headers: await getAuthorization() }));
  return new ApolloClient({
    link: ApolloLink.split(
      ({ query }) => isSubscriptionOperation(query),
      new GraphQLWsLink(socket),
      authLink.concat(new HttpLink({ uri: `${server}/graphql` })),
    ),
    cache: new InMemoryCache({ typePolicies }),
  });
}
// #endregion
