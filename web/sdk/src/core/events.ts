import { createContext, useContext } from "react";
import type { OperationFailure } from "../../../src/shared/clientContext";

/** What a member did in a provider's components and hooks. Changes from other devices emit no event. */
export type LuckydayEvent =
  /** `points` is what this request earned, and is 0 if the day was signed already. */
  | { type: "signedIn"; points: number; balance: number; streak: number }
  | { type: "madeUp"; date: string; balance: number; streak: number }
  | { type: "taskReported"; taskId: string }
  | { type: "taskClaimed"; taskId: string }
  | { type: "redeemed"; itemId: string; price: number; orderId: string; awardId: string | null }
  | { type: "entryBought"; activityId: string; price: number }
  | { type: "freezeBought"; price: number }
  /** Emitted once the wheel has stopped. */
  | { type: "spun"; wheelId: string; spinId: string; label: string; isWin: boolean; awardId: string | null }
  | { type: "awardClaimed"; awardId: string }
  | ({ type: "error" } & OperationFailure);

export const EventContext = createContext<(event: LuckydayEvent) => void>(() => undefined);

/** Returns the function that passes an event to the provider's onEvent. */
export const useEmitEvent = () => useContext(EventContext);
