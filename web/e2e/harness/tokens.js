import { execFile } from "node:child_process";
import { createHmac } from "node:crypto";
import { promisify } from "node:util";
import { hubBinary } from "./binary.js";
import { environment } from "./system.js";

export const SECRET = "a secret for tests, of 32 bytes or more";
export const WEBHOOK_SECRET = `whsec_${Buffer.from(SECRET).toString("base64")}`;

/** Signs a token as an application's server would, by default for every document. */
export function signToken(
  user,
  { name, role = "editor", docs = { "*": role }, seconds = 3600 } = {},
) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const claims = { sub: user, name, exp: Math.ceil(Date.now() / 1000) + seconds, docs };
  const body = `${encode({ alg: "HS256", typ: "JWT" })}.${encode(claims)}`;
  return `${body}.${createHmac("sha256", SECRET).update(body).digest("base64url")}`;
}

/** Returns what `collabhub token --link` prints. */
export async function signInLink(hub, doc, { user, name = user, role = "editor" }) {
  const options = { user, name, doc, role, link: hub.url, secret: SECRET };
  const flags = Object.entries(options).map(([flag, value]) => `--${flag}=${value}`);
  const run = promisify(execFile);
  const { stdout } = await run(hubBinary(), ["token", ...flags], { env: environment });
  return stdout.trim();
}
