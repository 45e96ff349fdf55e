import { ApolloLink, makeVar, type ReactiveVar } from "@apollo/client";
import { isSubscriptionOperation } from "@apollo/client/utilities";
import { Subject } from "rxjs";
import { createApolloClient, type Client } from "../../../src/shared/client";
import { resultHoldLink } from "../../../src/shared/resultHold";
import type { TokenSource } from "../../../src/shared/socket";
import { createAuthLink } from "./authLink";
import { typePolicies } from "./cache";
import { TokenStore, type GetToken } from "./TokenStore";

export interface LuckydayClientOptions {
  /** The base URL of the Luckyday server. It may have a path, such as https://example.com/rewards. */
  server: string;
  /** The member's JWT. */
  token?: string | null;
  /** Called when there is no token, and when the token has expired or is rejected. */
  getToken?: GetToken;
}

/** The Apollo client, with its cache and socket, of one member. */
export interface Session {
  /** Unique among the sessions of all clients. */
  id: number;
  apolloClient: Client;
  /** Emits after each successful action of the member, such as a sign-in or a purchase. */
  actions: Subject<void>;
  /** The subject of the session's tokens. It is set by the first operation. */
  subject?: string;
}

let nextSessionId = 0;

/** Returns the unverified sub claim of token. A credential that is not a JWT is its own subject. */
export function readSubject(token = "") {
  try {
    const payload = (token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    return (JSON.parse(atob(payload)) as { sub?: string }).sub ?? token;
  } catch {
    return token;
  }
}

/**
 * The connection to a server, which several providers can share. A token of another member starts a new session, so
 * that no cached data, late response or retry passes from one member to the next.
 */
export class LuckydayClient {
  readonly sessionVar: ReactiveVar<Session>;
  private readonly tokenStore = new TokenStore();
  private readonly server: string;

  constructor({ server, token, getToken }: LuckydayClientOptions) {
    if (typeof server !== "string" || !/^(https?:\/\/[^/]|\/)[^?#]*$/i.test(server))
      throw new TypeError(`server must be an HTTP URL or an absolute path, but is ${JSON.stringify(server)}.`);
    this.server = server;
    this.sessionVar = makeVar(this.createSession());
    this.tokenStore.changes.subscribe((newToken) => {
      const { subject } = this.sessionVar();
      if (subject !== undefined && (!newToken || subject !== readSubject(newToken)))
        this.sessionVar(this.createSession());
    });
    this.setToken(token);
    this.setGetToken(getToken);
  }

  /** The current member's Apollo client. It is replaced when the member changes. */
  get apolloClient() {
    return this.sessionVar().apolloClient;
  }

  /** Replaces the token. Without one, the member's data is dropped, and the next operation calls getToken. */
  setToken(token: string | null | undefined) {
    const { apolloClient } = this;
    const wasRejected = this.tokenStore.isRejected;
    this.tokenStore.setToken(token ?? undefined);
    if (wasRejected && !this.tokenStore.isRejected && apolloClient === this.apolloClient)
      apolloClient.refetchQueries({ include: "active" }).catch(() => undefined); // Each query reports its own error.
  }

  setGetToken(getToken: GetToken | undefined) {
    this.tokenStore.getToken = getToken;
  }

  private createSession() {
    const { server, tokenStore } = this;
    const tokenSource: TokenSource = {
      loadToken: async () => {
        const token = await tokenStore.loadToken();
        session.subject ??= readSubject(token);
        if (session.subject !== readSubject(token)) throw new Error("The member changed during the operation.");
        return token;
      },
      markAccepted: (token) => tokenStore.markAccepted(token),
      markRejected: (token) => tokenStore.markRejected(token),
      waitForRenewal: () => tokenStore.waitForRenewal(),
    };
    const apolloClient = createApolloClient({ server, socketOptions: { tokenSource }, typePolicies });
    const httpAuthLink = ApolloLink.split(({ query }) => !isSubscriptionOperation(query), createAuthLink(tokenSource));
    apolloClient.setLink(ApolloLink.from([resultHoldLink, httpAuthLink, apolloClient.link]));
    const session: Session = { id: nextSessionId++, apolloClient, actions: new Subject() };
    return session;
  }
}

/** Creates a client. It sends nothing until a hook or a component uses it. */
export const createLuckydayClient = (options: LuckydayClientOptions) => new LuckydayClient(options);
