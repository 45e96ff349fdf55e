/** The base URL of the server that this chunk came from: SERVER/widgets/CHUNK.js. */
export const defaultServer = import.meta.url.split("/").slice(0, -2).join("/");

/** Returns the absolute base URL for a server attribute, with no trailing slash, or undefined if it is invalid. */
export function parseServer(server: string) {
  if (!/^(https?:\/\/|\/)[^?#]*$/i.test(server)) return;
  try {
    return new URL(server, document.baseURI).href.replace(/\/+$/, "");
  } catch {
    return;
  }
}

/** Resolves to undefined if the browser withholds the response, as it does for both a CORS and a network failure. */
const tryFetch = (url: string) =>
  fetch(url, { cache: "no-store", signal: AbortSignal.timeout(10_000) }).catch(() => undefined);

/** Reports whether server is reachable, but does not list the page's origin in --cors-origins. */
export async function isOriginRejected(server: string) {
  const isApiBlocked = async () => !(await tryFetch(`${server}/graphql?query={__typename}`));
  // Any origin can read widgets.js. The API is tried on both sides of it, in case the server is starting or stopping.
  return (await isApiBlocked()) && (await tryFetch(`${server}/widgets.js`))?.ok === true && (await isApiBlocked());
}
