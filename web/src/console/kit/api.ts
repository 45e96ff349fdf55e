import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useQuery } from "@apollo/client/react";
import UploadHttpLink from "apollo-upload-client/UploadHttpLink.mjs";
import { createApolloClient } from "../../shared/client";
import { clearToken, loadToken } from "../../shared/token";
import type { FieldUserErrorFragment } from "../generated";
import { MutationRejectedError } from "./userErrors";
import { fetchWithProgress } from "./upload";

export const client = createApolloClient({
  token: loadToken("admin", localStorage),
  // The server allows an admin's operation, such as an import or an export, 10 minutes.
  timeoutMs: 11 * 60_000,
  createHttpLink: (options) => new UploadHttpLink({ ...options, fetch: fetchWithProgress }),
});

export function signOut() {
  clearToken("admin", localStorage);
  location.reload();
}

/** The polling interval for data that hosts, guests and workers change. */
export const pollIntervalMs = 2500;

/** Runs query without the cache, and returns the previous data until the next response arrives. */
export function useUncachedQuery<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  pollInterval = 0,
) {
  const { data, previousData, error } = useQuery(query as TypedDocumentNode<Data>, {
    variables,
    pollInterval,
    // Polling pauses while a request is in flight.
    context: { timeoutMs: 60_000 },
    fetchPolicy: "no-cache",
    notifyOnNetworkStatusChange: false,
    skipPollAttempt: () => document.hidden,
  });
  return { data: data ?? previousData, error };
}

/** Runs query once, without the cache. */
export async function fetchQuery<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
) {
  const { data } = await client.query({ query, variables, fetchPolicy: "no-cache" });
  return data as Data;
}

/** Every console mutation takes `$input` and aliases its payload as `result`. */
type Mutation<Payload, Input> = TypedDocumentNode<{ result: Payload }, { input: Input }>;
interface MutationPayload {
  userErrors: FieldUserErrorFragment[];
}

/** Runs mutation and returns its payload. Throws MutationRejectedError if the payload has userErrors. */
export async function runMutation<Payload extends MutationPayload, Input>(
  mutation: Mutation<Payload, Input>,
  input: NoInfer<Input>,
) {
  const { data } = await client.mutate({ mutation, variables: { input }, fetchPolicy: "no-cache" });
  const { result } = data as { result: Payload };
  if (result.userErrors.length > 0) throw new MutationRejectedError(result.userErrors);
  return result;
}

/** Calls runMutation, then refetches all active queries. */
export async function mutateAndRefetch<Payload extends MutationPayload, Input>(
  mutation: Mutation<Payload, Input>,
  input: NoInfer<Input>,
) {
  const payload = await runMutation(mutation, input);
  // The mutation has succeeded even if a refetch fails, and each query renders its own error.
  await Promise.allSettled([client.refetchQueries({ include: "active" })]);
  return payload;
}
