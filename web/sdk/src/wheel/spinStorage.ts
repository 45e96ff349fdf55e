import { localStore, sessionStore } from "../../../src/shared/storage";
import { generateRandomKey } from "../../../src/shared/token";
import type { MemberWheelFragment, SpinFragment, SpinInput } from "./generated";
import { createSeenTerms, type SeenTerms } from "./seenTerms";

const maxStoredTermsCount = 200;
const termsStorageKey = "luckyday.spinTerms";

// A MemberWheel's id is unique to a member and a wheel.
const buildRequestKey = ({ id }: MemberWheelFragment) => `luckyday.pendingSpin.${id}`;

/** Returns the request whose result this tab has not shown yet, if any. */
export function loadPendingRequest(memberWheel: MemberWheelFragment) {
  return JSON.parse(sessionStore.getItem(buildRequestKey(memberWheel)) ?? "null") as SpinInput | null;
}

export const clearPendingRequest = (memberWheel: MemberWheelFragment) =>
  sessionStore.removeItem(buildRequestKey(memberWheel));

const loadAllTerms = () => JSON.parse(localStore.getItem(termsStorageKey) ?? "[]") as SeenTerms[];

const saveAllTerms = (allTerms: SeenTerms[]) =>
  localStore.setItem(termsStorageKey, JSON.stringify(allTerms.slice(-maxStoredTermsCount)));

/** Returns the terms that this device saw before spin. The id finds them even if the server replaced the key. */
export function loadSeenTerms({ id, idempotencyKey }: SpinFragment) {
  const allTerms = loadAllTerms();
  return (
    allTerms.find((terms) => terms.idempotencyKey === idempotencyKey) ?? allTerms.find(({ spinId }) => spinId === id)
  );
}

/** Adds spinId to the stored terms of request. */
export const saveSpinId = ({ idempotencyKey }: SpinInput, spinId: string) =>
  saveAllTerms(loadAllTerms().map((terms) => (terms.idempotencyKey === idempotencyKey ? { ...terms, spinId } : terms)));

/** Creates and stores the request for a spin on the terms that memberWheel shows. */
export function createPendingRequest(memberWheel: MemberWheelFragment): SpinInput {
  const { wheel, spinCount, nextPrice } = memberWheel;
  const { id: wheelId, revision, commitment } = wheel;
  const idempotencyKey = generateRandomKey();
  saveAllTerms([...loadAllTerms(), createSeenTerms(memberWheel, idempotencyKey)]);

  const request = { wheelId, revision, commitment, spinCount, price: nextPrice, idempotencyKey };
  sessionStore.setItem(buildRequestKey(memberWheel), JSON.stringify(request));
  return request;
}
