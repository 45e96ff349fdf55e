import { createClient } from "graphql-ws";
import type { Connection } from "./connection";
import { buildAuthorization } from "./token";

/** Supplies a token that can change, and is told whether the server accepts it. */
export interface TokenSource {
  loadToken: () => Promise<string | undefined>;
  markAccepted: (token: string | undefined) => void;
  markRejected: (token: string | undefined) => void;
  /** Resolves when loadToken may return a token that has not been rejected. */
  waitForRenewal: () => Promise<void>;
}

export interface SocketOptions {
  token?: string | null;
  /** Replaces token, and is consulted for each connection. */
  tokenSource?: TokenSource;
  /** The interval between pings. A shorter one detects a stalled socket sooner. */
  keepAliveMs?: number;
  /** A page's second socket stays closed once the server rejects its token. */
  isSecondary?: boolean;
}

/** For the few screens that a host operates, where a stale stage matters most. */
export const hostKeepAliveMs = 2000;

const forbiddenCloseCode = 4403;

const isForbidden = (cause: unknown) => cause instanceof CloseEvent && cause.code === forbiddenCloseCode;

/** Creates a graphql-ws client that reconnects after any disconnect. It connects on the first subscription. */
export function createSocket(connection: Connection, options: SocketOptions) {
  const { tokenSource, keepAliveMs = 10_000, isSecondary = false } = options;
  let token = options.token ?? undefined;
  // graphql-ws sends pings, but does not close a socket that stops responding or never finishes connecting.
  let responseTimer: number | undefined;
  const expectResponse = (timeoutMs: number) => {
    clearTimeout(responseTimer);
    responseTimer = window.setTimeout(() => socket.terminate(), timeoutMs);
  };
  // After a network change or device sleep, the socket may be half-open.
  const reconnect = () => socket.terminate();
  const reconnectIfResumed = () => {
    if (!document.hidden && matchMedia("(pointer: coarse)").matches) reconnect();
  };
  const socket = createClient({
    url: connection.socketUrl,
    connectionParams: async () => {
      if (tokenSource) token = await tokenSource.loadToken();
      return buildAuthorization(token);
    },
    // By default the client does not retry if the server is down.
    shouldRetry: (cause) => !(isSecondary && isForbidden(cause)),
    retryAttempts: Infinity,
    // The default backoff is unbounded. Jitter keeps clients from reconnecting at the same time.
    retryWait: async (retries) => {
      await new Promise((resolve) => setTimeout(resolve, Math.min(250 * 2 ** retries, 2000) + Math.random() * 1000));
      await tokenSource?.waitForRenewal();
    },
    keepAlive: keepAliveMs,
    // Pongs clear responseTimer even if the acknowledgement never arrives.
    connectionAckWaitTimeout: 10_000,
    on: {
      connecting: () => {
        expectResponse(10_000);
        addEventListener("online", reconnect);
        document.addEventListener("visibilitychange", reconnectIfResumed);
      },
      connected: () => {
        clearTimeout(responseTimer);
        tokenSource?.markAccepted(token);
        connection.isOnlineVar(true);
        connection.recordResponse();
      },
      ping: (received) => {
        if (!received) expectResponse(5000);
      },
      pong: (received) => {
        if (received) clearTimeout(responseTimer);
      },
      closed: (cause) => {
        clearTimeout(responseTimer);
        removeEventListener("online", reconnect);
        document.removeEventListener("visibilitychange", reconnectIfResumed);
        if (isForbidden(cause)) tokenSource?.markRejected(token);
        connection.isOnlineVar(false);
      },
    },
  });
  return socket;
}
