// Everything that the backend asks of Luckyday. The secret and the API key never reach the browser.
import { SignJWT, type JWTPayload } from "jose";

export const luckydayUrl = (process.env.LUCKYDAY_URL ?? "http://localhost:8080").replace(/\/$/, "");

/** Returns the environment variable name, and throws if it is unset or empty. */
export function requireEnv(name: string) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; see README.md`);
  return value;
}

/** Signs a token for memberId, which is the store's own user ID. Members need no registration. */
export function signToken(memberId: string, claims: JWTPayload = {}) {
  return new SignJWT(claims)
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(memberId)
    .setExpirationTime("10 minutes")
    .sign(new TextEncoder().encode(requireEnv("LUCKYDAY_JWT_SECRET")));
}

interface MutationResponse<Payload> {
  data?: { payload: Payload & { userErrors: { message: string }[] } } | null;
  errors?: { message: string }[];
}

/** Executes mutation, whose field has the alias `payload`, and returns the payload. Throws on an error or user error. */
export async function executeMutation<Payload>(
  mutation: string,
  input: object,
  credential = requireEnv("LUCKYDAY_API_KEY"),
): Promise<Payload> {
  const response = await fetch(`${luckydayUrl}/graphql`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${credential}` },
    body: JSON.stringify({ query: mutation, variables: { input } }),
    signal: AbortSignal.timeout(10_000),
  });
  const { data, errors } = (await response.json()) as MutationResponse<Payload>;
  const error = errors?.[0] ?? data?.payload.userErrors[0];
  if (error || !data) throw new Error(`Luckyday: ${error?.message ?? `HTTP status ${response.status}`}`);
  return data.payload;
}

/** Grants points and returns the ledger entry's ID. A retry with the same input returns the same ID. */
export async function grantPoints(input: { memberId: string; amount: number; reason: string; idempotencyKey: string }) {
  const { entry } = await executeMutation<{ entry: { id: string } }>(
    `mutation ($input: GrantPointsInput!) {
      payload: grantPoints(input: $input) { entry { id } userErrors { message } }
    }`,
    input,
  );
  return entry.id;
}

/** Reverses the points of a ledger entry. If some are already spent, the balance stops at zero. */
export async function reversePoints(input: { entryId: string; reason: string; idempotencyKey: string }) {
  await executeMutation(
    `mutation ($input: ReversePointsInput!) {
      payload: reversePoints(input: $input) { userErrors { message } }
    }`,
    input,
  );
}
