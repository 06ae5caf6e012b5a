import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { SignJWT } from "jose";
import { Webhook, WebhookVerificationError } from "standardwebhooks";
import { files } from "./page.js";
import { load, receive } from "./saved.js";

const DOC = "event";
const { COLLABHUB_SECRET, COLLABHUB_WEBHOOK_SECRET } = process.env;
const { HUB = "http://127.0.0.1:8080", PORT = 3000 } = process.env;
if (!COLLABHUB_SECRET || !COLLABHUB_WEBHOOK_SECRET) {
  throw new Error("set COLLABHUB_SECRET and COLLABHUB_WEBHOOK_SECRET, as for the hub");
}
const webhook = new Webhook(COLLABHUB_WEBHOOK_SECRET);

const signToken = (user, role) =>
  new SignJWT({ sub: user, docs: { [DOC]: role } })
    .setProtectedHeader({ alg: "HS256" })
    .setIssuedAt()
    .setExpirationTime("1h")
    .sign(Buffer.from(COLLABHUB_SECRET));

async function fetchDocument() {
  const headers = { authorization: `Bearer ${await signToken("server", "reader")}` };
  const response = await fetch(`${HUB}/v1/docs/${DOC}`, { headers });
  if (!response.ok) throw new Error(`the hub answered ${response.status}`);
  return response.json();
}

const json = (value) => ["application/json", JSON.stringify(value)];

/** Returns a content type and a body, or nothing for an unknown path. */
async function route(request) {
  const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
  switch (pathname) {
    case "/session": {
      // A real application takes the user from its own session.
      const token = await signToken(searchParams.get("user") || "Guest", "editor");
      return json({ hub: HUB, doc: DOC, token });
    }
    case "/webhook": {
      const event = webhook.verify(await text(request), request.headers);
      // Answer only once it is stored. After any failure, the hub sends it again.
      if (event.data.doc === DOC) await receive(event, fetchDocument);
      return json({});
    }
    case "/saved":
      return json(load());
    default:
      return files.get(pathname);
  }
}

const server = createServer(async (request, response) => {
  try {
    const [type = "text/plain", body] = (await route(request)) ?? [];
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
  } catch (error) {
    console.error(error.message);
    response.writeHead(error instanceof WebhookVerificationError ? 401 : 500).end();
  }
});
server.listen(PORT, "127.0.0.1", () => {
  for (const user of ["Ann", "Ben"]) console.log(`http://127.0.0.1:${PORT}/?user=${user}`);
});
