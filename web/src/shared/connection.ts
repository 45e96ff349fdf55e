import { makeVar } from "@apollo/client";
import { withBasePath } from "./pageConfig";

/** Returns the base URL of the server that serves the built-in page. */
export const getPageServer = () => location.origin + withBasePath("");

const probeIntervalMs = 3000;

/** The address of one client's server, and whether it is reachable. */
export class Connection {
  /** The base URL, with no trailing slash. */
  readonly server: string;
  readonly graphqlUrl: string;
  /** False while the WebSocket is disconnected. Read it with useReactiveVar. */
  readonly isOnlineVar = makeVar(true);
  /** The number of HTTP responses and socket connections so far. A change shows that the server is reachable. */
  readonly responseCountVar = makeVar(0);
  private isProbing = false;

  /** server is a base URL, which may have a path and may be relative to the page. */
  constructor(server = getPageServer()) {
    this.server = server.replace(/\/+$/, "");
    this.graphqlUrl = `${this.server}/graphql`;
  }

  get socketUrl() {
    return new URL(this.graphqlUrl, location.href).href.replace(/^http/, "ws");
  }

  /** Returns the address on server of a board, receipt or picture, whose url from the API ends in /KIND/KEY. */
  rebaseUrl(url: string) {
    return [this.server, ...url.split("/").slice(-2)].join("/");
  }

  recordResponse() {
    this.responseCountVar(this.responseCountVar() + 1);
  }

  /** Sends a minimal query every few seconds until responseCountVar changes, because an idle page sends nothing. */
  probeUntilResponse() {
    if (this.isProbing) return;
    this.isProbing = true;
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: '{"query":"{__typename}"}',
    };
    const timer = setInterval(() => {
      fetch(this.graphqlUrl, { ...request, signal: AbortSignal.timeout(probeIntervalMs) }).then(
        (response) => response.ok && this.recordResponse(),
        () => undefined,
      );
    }, probeIntervalMs);
    this.responseCountVar.onNextChange(() => {
      clearInterval(timer);
      this.isProbing = false;
    });
  }
}
