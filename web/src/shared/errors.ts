import { CombinedGraphQLErrors } from "@apollo/client";
import type { OperationFailure } from "./clientContext";
import { selectCatalog } from "./i18n";
import { formatUserError, type ErrorReason } from "./messages";
import { hasLinkToken } from "./token";

const t = selectCatalog(
  {
    unreachable: "The server can't be reached. Check the connection and try again.",
    invalidLink: "This link has expired or is not valid. Ask for a new one.",
    missingToken: "This address alone doesn't open the page. Open it from the original link, QR code or app.",
    loggedOut: "You are not logged in, or your session has expired. Log in again.",
    rateLimited: "Too many requests. Wait a moment and try again.",
    forbidden: "This link or account is not allowed to do that.",
    serverError: "The server couldn't finish that. Try again in a moment.",
    invalidRequest: "Something that was entered is not valid, or is too large. Check it and try again.",
  },
  {
    unreachable: "无法连接服务器，请检查网络后重试。",
    invalidLink: "链接已过期或无效，请重新获取。",
    missingToken: "仅凭此网址无法打开页面，请通过原始链接、二维码或应用进入。",
    loggedOut: "尚未登录或登录已过期，请重新登录。",
    rateLimited: "操作太频繁，请稍后再试。",
    forbidden: "当前链接或账号无权执行此操作。",
    serverError: "服务器暂时无法完成，请稍后重试。",
    invalidRequest: "填写的内容无效或过大，请检查后重试。",
  },
);

/** Reports whether an operation failed without a GraphQL response. */
export const isNetworkError = (error: unknown) => !CombinedGraphQLErrors.is(error);

/** Returns extensions.code of the first error, or undefined if error is not a GraphQL error response. */
export function getErrorCode(error: unknown) {
  return CombinedGraphQLErrors.is(error) ? error.errors[0]?.extensions?.code : undefined;
}

/** Returns the message to display for a failed operation. Business rule violations arrive in userErrors instead. */
export function getErrorMessage(error: unknown): string {
  if (!CombinedGraphQLErrors.is(error)) return t.unreachable;
  const { reason, parameters } = (error.errors[0]?.extensions ?? {}) as Partial<ErrorReason>;
  if (reason) return formatUserError({ reason, parameters });
  switch (getErrorCode(error)) {
    case "UNAUTHENTICATED":
      if (hasLinkToken === undefined) return t.loggedOut;
      return hasLinkToken ? t.invalidLink : t.missingToken;
    case "RATE_LIMITED":
      return t.rateLimited;
    case "FORBIDDEN":
      return t.forbidden;
    case "NOT_FOUND":
      return formatUserError({ reason: "NOT_FOUND" });
    case "BAD_USER_INPUT":
      return t.invalidRequest;
    default:
      return t.serverError;
  }
}

/** Returns the code and the displayed message of error, which an operation threw. */
export function describeFailure(error: unknown): OperationFailure {
  const code = getErrorCode(error);
  return { code: typeof code === "string" ? code : "NETWORK_ERROR", message: getErrorMessage(error) };
}
