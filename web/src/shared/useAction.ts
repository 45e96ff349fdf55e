import { useRef, useState } from "react";
import { useClientContext, type OperationFailure } from "./clientContext";
import { describeFailure, isNetworkError } from "./errors";
import { formatUserError, type ErrorReason } from "./messages";

/** The fields common to all mutation payloads. */
export interface MutationPayload {
  userErrors: (ErrorReason & { code: string })[];
}

/** Runs one mutation at a time, and sets errorMessage if it fails or returns a user error. */
export function useAction() {
  const { client, onError } = useClientContext();
  const [isPending, setIsPending] = useState(false);
  // The client changes with the member, who must not see the previous member's error.
  const [lastFailure, setLastFailure] = useState<{ client: unknown; failure: OperationFailure }>();
  const errorMessage = lastFailure?.client === client ? lastFailure.failure.message : undefined;
  // A ref, because state would not update before the second tap of a double tap.
  const isRunning = useRef(false);

  function reportFailure(failure: OperationFailure) {
    setLastFailure({ client, failure });
    onError?.(failure);
  }

  /** Resolves to the payload on success, else to undefined. */
  async function runAction<P extends MutationPayload>(mutate: () => Promise<P | undefined>) {
    if (isRunning.current) return;
    isRunning.current = true;
    setIsPending(true);
    setLastFailure(undefined);
    try {
      const payload = await mutate();
      const userError = payload?.userErrors[0];
      if (!userError) return payload;
      reportFailure({ code: userError.code, message: formatUserError(userError) });
    } catch (error) {
      const failure = describeFailure(error);
      reportFailure(failure);
      // "Can't be reached" is no longer true once the server responds to anything.
      if (isNetworkError(error)) {
        client.connection.responseCountVar.onNextChange(() =>
          setLastFailure((current) => (current?.failure === failure ? undefined : current)),
        );
        client.connection.probeUntilResponse();
      }
    } finally {
      isRunning.current = false;
      setIsPending(false);
    }
  }
  return { runAction, isPending, errorMessage };
}
