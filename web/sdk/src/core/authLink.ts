import { ApolloLink } from "@apollo/client";
import { defer, of, switchMap, tap } from "rxjs";
import type { TokenSource } from "../../../src/shared/socket";
import { buildAuthorization } from "../../../src/shared/token";

const isUnauthenticated = ({ errors }: ApolloLink.Result) => errors?.[0]?.extensions?.code === "UNAUTHENTICATED";

/**
 * Creates a link that sends the token of tokenSource, and retries once if it is rejected and can be renewed. The retry
 * is safe for a mutation, because the server authenticates before it executes.
 */
export const createAuthLink = ({ loadToken, markAccepted, markRejected }: TokenSource) =>
  new ApolloLink((operation, forward) => {
    function sendWithToken(token: string | undefined) {
      operation.setContext({ headers: buildAuthorization(token) });
      return forward(operation).pipe(tap((result) => (isUnauthenticated(result) ? markRejected : markAccepted)(token)));
    }
    const retryIfRenewed = (token: string | undefined, rejection: ApolloLink.Result) =>
      defer(loadToken).pipe(switchMap((newToken) => (newToken === token ? of(rejection) : sendWithToken(newToken))));

    return defer(loadToken).pipe(
      switchMap((token) =>
        sendWithToken(token).pipe(
          switchMap((result) => (isUnauthenticated(result) ? retryIfRenewed(token, result) : of(result))),
        ),
      ),
    );
  });
