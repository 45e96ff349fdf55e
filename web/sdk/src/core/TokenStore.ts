import { defer, firstValueFrom, race, Subject, timeout, timer } from "rxjs";

/** Returns a JWT for the user who is logged in, usually from the app's backend. */
export type GetToken = () => Promise<string> | string;

const renewalTimeoutMs = 10_000;
const maxRenewalDelayMs = 60_000;

/** Reports whether value has the syntax of a JWT, apart from surrounding whitespace. */
export const isJwt = (value: unknown): value is string =>
  typeof value === "string" && /^\s*[\w-]+\.[\w-]+\.[\w-]+\s*$/.test(value);

/**
 * Returns the JWT from getToken, or undefined if it returns nothing. Any other value throws: a proxy's error page, for
 * example, is an invalid header, so the server would never receive and reject it.
 */
async function requestToken(getToken: GetToken) {
  const result: unknown = await getToken();
  if (!result) return;
  if (isJwt(result)) return result.trim();
  throw new TypeError(`getToken must return a JWT, but returned another value of type ${typeof result}.`);
}

/** Holds a member's token, and renews it with getToken when there is none or the server has rejected it. */
export class TokenStore {
  getToken: GetToken | undefined;
  /** Emits each new value of token. */
  readonly changes = new Subject<string | undefined>();
  isRejected = false;
  private pendingRenewal: Promise<void> | undefined;
  /** The number of renewals since the server last accepted a token. */
  private renewalCount = 0;
  private nextRenewalAt = 0;
  /** Incremented by setToken, to discard a renewal that started before it. */
  private version = 0;

  constructor(private token?: string) {}

  /** Replaces the token. An empty one counts as none, and ends the backoff even if there was none already. */
  setToken(token: string | undefined) {
    if (token && token === this.token) return;
    this.version++;
    this.pendingRenewal = undefined;
    this.renewalCount = this.nextRenewalAt = 0;
    this.storeToken(token || undefined);
  }

  /** Returns the token, after a renewal if one is due. Concurrent calls share the renewal. It never rejects. */
  async loadToken() {
    const isDue = (this.token === undefined || this.isRejected) && Date.now() >= this.nextRenewalAt;
    if (isDue && this.getToken) this.pendingRenewal ??= this.renewToken(this.getToken);
    await this.pendingRenewal;
    return this.token;
  }

  markAccepted(token: string | undefined) {
    if (token === undefined || token !== this.token) return;
    this.isRejected = false;
    this.renewalCount = this.nextRenewalAt = 0;
  }

  markRejected(token: string | undefined) {
    if (token === this.token) this.isRejected = true;
  }

  /** Resolves at once unless the token is rejected, and otherwise when it changes or a renewal is due. */
  async waitForRenewal() {
    const delayMs = this.getToken ? this.nextRenewalAt - Date.now() : maxRenewalDelayMs;
    if (this.isRejected && delayMs > 0) await firstValueFrom(race(this.changes, timer(delayMs)));
  }

  private async renewToken(getToken: GetToken) {
    const { version } = this;
    const token = await firstValueFrom(defer(() => requestToken(getToken)).pipe(timeout(renewalTimeoutMs))).catch(
      (error: unknown) => console.error("Luckyday: getToken failed.", error),
    );
    if (version !== this.version) return;
    this.pendingRenewal = undefined;
    // Exponential backoff after the second renewal, in case getToken keeps failing or returning invalid tokens.
    if (this.renewalCount++ > 0)
      this.nextRenewalAt = Date.now() + Math.min(1000 * 2 ** this.renewalCount, maxRenewalDelayMs);
    if (token) this.storeToken(token);
  }

  private storeToken(token: string | undefined) {
    this.token = token;
    this.isRejected = false;
    this.changes.next(token);
  }
}
