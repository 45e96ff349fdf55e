// @ts-check
// #region example
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import { createServer } from "node:http";
import { env } from "node:process";

const secret = env.LUCKYDAY_JWT_SECRET;
if (!secret) throw new Error("Set LUCKYDAY_JWT_SECRET.");

createServer((_request, response) => {
  // In your backend, sub is your id for the user whose session made the request.
  const claims = { sub: "ada", exp: Math.floor(Date.now() / 1000) + 600 };
  const signingInput = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  response.setHeader("Access-Control-Allow-Origin", "http://localhost:5173");
  response.end(`${signingInput}.${createHmac("sha256", secret).update(signingInput).digest("base64url")}`);
}).listen(3001, "localhost");
// #endregion
