import { ApolloLink } from "@apollo/client";
import { BehaviorSubject, concatMap, first, map } from "rxjs";

declare module "@apollo/client" {
  interface DefaultContext {
    /** Delivers this operation's result even during holdResults. */
    bypassHold?: boolean;
  }
}

const holdCount = new BehaviorSubject(0);

/** Buffers, in order, the results that arrive during holdResults. */
export const resultHoldLink = new ApolloLink((operation, forward) =>
  forward(operation).pipe(
    concatMap((result) =>
      holdCount.pipe(
        first((count) => count === 0 || operation.getContext().bypassHold === true),
        map(() => result),
      ),
    ),
  ),
);

/**
 * Freezes the page's server data until the returned function is called, so that no balance, ledger or inbox can
 * disclose a result that an animation has yet to reveal.
 */
export function holdResults() {
  holdCount.next(holdCount.value + 1);
  return () => holdCount.next(holdCount.value - 1);
}
