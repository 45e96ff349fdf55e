// Prints a new API key that can only read and change points. The console can create the same key.
import { executeMutation, signToken } from "./luckyday";

const { secret } = await executeMutation<{ secret: string }>(
  `mutation ($input: CreateApiKeyInput!) {
    payload: createApiKey(input: $input) { secret userErrors { message } }
  }`,
  { name: "Storefront", scopes: ["POINTS"] },
  await signToken("storefront-setup", { luckyday_role: "admin" }),
);
console.log(secret);
