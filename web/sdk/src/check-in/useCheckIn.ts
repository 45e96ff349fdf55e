import { useClientContext } from "../../../src/shared/clientContext";
import { addWordings } from "../../../src/shared/messages";
import { useAction } from "../../../src/shared/useAction";
import { useEmitEvent } from "../core/events";
import { RetroactiveSignInDocument, SignInDocument, type EarningsFragment } from "../core/generated";
import { getBrowserZone } from "../core/useLocalDay";
import { useMember } from "../core/useMember";
import { useSessionState } from "../core/useSessionQuery";

addWordings(import.meta.glob("../../../src/shared/messages/loyalty.json", { eager: true, import: "default" }));

/**
 * Returns the member, and actions that sign in and make up a missed day. An action resolves to its payload, or to
 * undefined after it sets errorMessage. Each payload includes the member, so the cache needs no refetch.
 */
export function useCheckIn() {
  const { client } = useClientContext();
  const emitEvent = useEmitEvent();
  const { runAction, isPending, errorMessage } = useAction();
  const [earnings, setEarnings] = useSessionState<EarningsFragment>();

  async function signIn() {
    const variables = { timeZone: getBrowserZone() };
    const payload = await runAction(
      async () => (await client.mutate({ mutation: SignInDocument, variables })).data?.signIn,
    );
    if (!payload) return;
    setEarnings(payload);
    const points = payload.entries.reduce((sum, { amount }) => sum + amount, 0);
    emitEvent({ type: "signedIn", points, balance: payload.member.balance, streak: payload.member.streak.current });
    return payload;
  }

  /** price is what the member was shown, from calendar.retroactivePrice. The server rejects a stale one. */
  async function makeUp(date: string, price: number) {
    const options = { mutation: RetroactiveSignInDocument, variables: { date, price } };
    const payload = await runAction(async () => (await client.mutate(options)).data?.retroactiveSignIn);
    if (!payload) return;
    setEarnings(payload);
    emitEvent({ type: "madeUp", date, balance: payload.member.balance, streak: payload.member.streak.current });
    return payload;
  }

  return { ...useMember(), signIn, makeUp, earnings, isPending, errorMessage };
}
