import { useEffect } from "react";
import { useClientContext } from "../../../src/shared/clientContext";
import { addWordings } from "../../../src/shared/messages";
import { holdResults } from "../../../src/shared/resultHold";
import { useAction } from "../../../src/shared/useAction";
import { useEmitEvent } from "../core/events";
import { useSessionState } from "../core/useSessionQuery";
import { SpinDocument, type MemberWheelFragment, type SpinFragment, type SpinInput } from "./generated";
import { clearPendingRequest, createPendingRequest, loadPendingRequest, saveSpinId } from "./spinStorage";

addWordings(import.meta.glob("../../../src/shared/messages/wheel.json", { eager: true, import: "default" }));

/** The animation of a wheel. The result is revealed when the promise of stopOnSlice resolves. */
export interface SpinAnimation {
  startSpin: (sliceCount: number) => void;
  stopOnSlice: (sliceIndex: number, sliceCount: number) => Promise<unknown>;
  /** Stops on no slice, because the spin failed. */
  abortSpin: () => Promise<unknown>;
}

interface SpinState {
  isSpinning?: boolean;
  /** The spin that the wheel has stopped on, and the revision of the slices that were drawn then. */
  result?: { spin: SpinFragment; revision: number };
}

/**
 * Runs one spin at a time: starts animation, sends the request, and reveals the result once animation has stopped.
 * A request is stored until then, so that after a lost reply or a reload the next spin repeats its idempotency key.
 */
export function useSpin(
  memberWheel: MemberWheelFragment,
  refreshWheels: () => Promise<unknown>,
  animation?: SpinAnimation,
) {
  const { client } = useClientContext();
  const emitEvent = useEmitEvent();
  const { runAction, isPending, errorMessage } = useAction();
  const [state, setState] = useSessionState<SpinState>(memberWheel.id);
  const { isSpinning = false, result } = state ?? {};
  useEffect(() => (isSpinning ? holdResults() : undefined), [isSpinning]);

  // The mutation selects nothing that the page shows already, so its cache update discloses nothing.
  async function sendRequest(input: SpinInput) {
    return (await client.mutate({ mutation: SpinDocument, variables: { input }, context: { bypassHold: true } })).data
      ?.spin;
  }

  async function spinAndReveal() {
    const { slices, wheel } = memberWheel;
    const request = loadPendingRequest(memberWheel) ?? createPendingRequest(memberWheel);
    setState({ isSpinning: true });
    animation?.startSpin(slices.length);

    const payload = await sendRequest(request).catch(async (error: unknown) => {
      await animation?.abortSpin();
      setState({});
      throw error;
    });
    const spin = payload?.spin;
    if (spin) saveSpinId(request, spin.id);
    // A repeated request may return a slice that has been removed since.
    const sliceIndex = slices.findIndex(({ slice }) => slice.id === spin?.slice.id);
    await (sliceIndex < 0 ? animation?.abortSpin() : animation?.stopOnSlice(sliceIndex, slices.length));

    clearPendingRequest(memberWheel);
    setState(spin ? { result: { spin, revision: wheel.revision } } : {});
    if (spin) {
      const { id: spinId, slice, award } = spin;
      const isWin = slice.gift !== null;
      emitEvent({ type: "spun", wheelId: wheel.id, spinId, label: slice.label, isWin, awardId: award?.id ?? null });
    }
    // The next spin waits for its price. If this fails, the server still rejects a stale one.
    await refreshWheels().catch(() => undefined);
    return payload;
  }

  const startSpin = () => void runAction(spinAndReveal);
  const hasPendingRequest = !isSpinning && loadPendingRequest(memberWheel) !== null;
  return { startSpin, isSpinning, isPending, hasPendingRequest, result, errorMessage };
}
