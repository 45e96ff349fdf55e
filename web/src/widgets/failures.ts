import { selectCatalog } from "../shared/i18n";

/** A page from a file: URL or in a sandboxed frame has no origin that --cors-origins could list. */
const hasOpaqueOrigin = origin === "null";

/** The messages of the failures that replace a widget, by the code of their luckyday-error event. */
export const failureMessages = selectCatalog(
  {
    LOAD_FAILED: () => "This could not be loaded. Check the connection and reload the page.",
    INVALID_SERVER: (server: string) => `The server attribute must be an HTTP URL, but is "${server}".`,
    ORIGIN_NOT_ALLOWED: (server: string) =>
      hasOpaqueOrigin
        ? `This page has no origin. Serve it over HTTP, and add its origin to the --cors-origins of ${server}.`
        : `This site is not allowed to use ${server}. Add ${origin} to that server's --cors-origins.`,
  },
  {
    LOAD_FAILED: () => "加载失败，请检查网络后刷新页面。",
    INVALID_SERVER: (server: string) => `server 属性必须是 HTTP 网址，当前为“${server}”。`,
    ORIGIN_NOT_ALLOWED: (server: string) =>
      hasOpaqueOrigin
        ? `本页面没有源。请通过 HTTP 提供本页面，并将其源加入 ${server} 的 --cors-origins。`
        : `本网站无权使用 ${server}。请将 ${origin} 加入该服务器的 --cors-origins。`,
  },
);

export type FailureCode = keyof typeof failureMessages;
