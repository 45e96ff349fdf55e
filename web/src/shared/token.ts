import { withBasePath } from "./pageConfig";

const readFragmentToken = () => new URLSearchParams(location.hash.slice(1)).get("token");

// Storage belongs to an origin, which sites under different paths share.
const buildStorageKey = (name: string) => `luckyday.token.${name}${withBasePath("")}`;

/** Whether loadToken found a token. It is undefined in another app, whose tokens do not come from a link. */
export let hasLinkToken: boolean | undefined;

/** Returns the HTTP headers, or the WebSocket connection parameters, that authenticate with token. */
export const buildAuthorization = (token: string | null | undefined): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {};

/**
 * Returns the token from the URL's #token= fragment, which servers and proxies do not log, or else from storage.
 * The token moves to storage under name, so that a projected address bar does not show it and it survives a reload.
 */
export function loadToken(name: string, storage = sessionStorage): string | null {
  const storageKey = buildStorageKey(name);
  const token = readFragmentToken();
  if (token) {
    storage.setItem(storageKey, token);
    history.replaceState(null, "", location.pathname + location.search);
  }
  // Navigating to a URL that differs only in its fragment does not reload the page.
  addEventListener("hashchange", () => {
    if (readFragmentToken()) location.reload();
  });
  const storedToken = storage.getItem(storageKey);
  hasLinkToken = storedToken !== null;
  return storedToken;
}

/**
 * Like loadToken, but a tab that has no token gets it from an open tab with the same path, and reloads.
 * Unlike localStorage, this leaves nothing on a shared computer once the tabs are closed.
 */
export function loadTokenAcrossTabs(name: string) {
  const token = loadToken(name);
  // A null message is a request, and a string is the response.
  const channel = new BroadcastChannel(buildStorageKey(name) + location.pathname);
  channel.onmessage = ({ data }: MessageEvent<string | null>) => {
    if (token && !data) channel.postMessage(token);
    if (token || !data) return;
    channel.close();
    sessionStorage.setItem(buildStorageKey(name), data);
    location.reload();
  };
  if (!token) channel.postMessage(null);
  return token;
}

/** Removes the token that loadToken stored under name. */
export function clearToken(name: string, storage = sessionStorage) {
  storage.removeItem(buildStorageKey(name));
}

/** Returns the last segment of the page's path, such as KEY in /board/KEY. */
export const getLastPathSegment = () => decodeURIComponent(location.pathname.split("/").pop() ?? "");

/** Returns 16 random bytes in hex. crypto.randomUUID is unavailable on insecure origins, such as HTTP on a LAN. */
export const generateRandomKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
