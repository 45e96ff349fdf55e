import { createLuckydayClient, type GetToken, type LuckydayClient } from "@luckyday/react/core";
import { readSubject } from "../../sdk/src/core/LuckydayClient";
import { isJwt, TokenStore } from "../../sdk/src/core/TokenStore";

export interface Credentials {
  server: string;
  token: string | undefined;
  getToken: GetToken | undefined;
}

/** The clients that have a widget. A client is dropped with its last widget, so no token outlives them. */
const sharedClients = new Set<SharedClient>();

/** The client, and therefore the cache and socket, of all widgets that have the same server and member. */
export class SharedClient {
  readonly client: LuckydayClient;
  /** The member ID in the latest token. A client without a token is not shared. */
  subject: string | undefined;
  private readonly usedTokens = new Set<string>();
  private readonly getTokenByWidget = new Map<object, GetToken | undefined>();

  constructor(readonly server: string) {
    this.client = createLuckydayClient({ server });
  }

  /** Adds widget, or updates its credentials. */
  addWidget(widget: object, { token, getToken }: Credentials) {
    sharedClients.add(this);
    this.getTokenByWidget.set(widget, getToken);
    this.updateGetToken();
    // A widget that is inserted later may still carry a token that has been replaced.
    if (!token || this.usedTokens.has(token)) return;
    this.usedTokens.add(token);
    this.subject = readSubject(token);
    this.client.setToken(token);
  }

  removeWidget(widget: object) {
    this.getTokenByWidget.delete(widget);
    this.updateGetToken();
    if (this.getTokenByWidget.size === 0) sharedClients.delete(this);
  }

  /** Renews the token with the getToken of any of the widgets. */
  private updateGetToken() {
    const getToken = Array.from(this.getTokenByWidget.values()).find(Boolean);
    this.client.setGetToken(
      getToken &&
        (async () => {
          const token = await getToken();
          // The user may have logged in as someone else. The client then starts a new session.
          if (isJwt(token)) this.subject = readSubject(token);
          return token;
        }),
    );
  }
}

/** Returns the client of the widgets that have the server and member of credentials, or else a new one. */
export function findOrCreateClient({ server, token }: Credentials, currentClient: SharedClient | undefined) {
  // A new client would emit another error. If a page reacts to it by assigning a new getToken, that would loop.
  if (!token && currentClient?.server === server && currentClient.subject === undefined) return currentClient;
  const isMatch = (shared: SharedClient) => token && shared.server === server && shared.subject === readSubject(token);
  return Array.from(sharedClients).find(isMatch) ?? new SharedClient(server);
}

const pendingTokens = new Map<GetToken, Promise<string | undefined>>();

/** Returns the result of getToken, or undefined if it fails or times out. Concurrent callers share one call. */
export function loadInitialToken(getToken: GetToken) {
  let pendingToken = pendingTokens.get(getToken);
  if (!pendingToken) {
    const tokenStore = new TokenStore();
    tokenStore.getToken = getToken;
    pendingToken = tokenStore.loadToken().finally(() => pendingTokens.delete(getToken));
    pendingTokens.set(getToken, pendingToken);
  }
  return pendingToken;
}
