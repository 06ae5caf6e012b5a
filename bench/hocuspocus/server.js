// Hocuspocus with its defaults, loading documents from the Redis whose URL is the argument.
import { Database } from "@hocuspocus/extension-database";
import { Server } from "@hocuspocus/server";
import Redis from "ioredis";

const redis = new Redis(process.argv[2]);
const database = new Database({
  fetch: ({ documentName }) => redis.getBuffer(documentName),
  store: ({ documentName, state }) => redis.set(documentName, state),
});
const server = new Server({ address: "127.0.0.1", port: 0, quiet: true, extensions: [database] });
await server.listen();
console.log(`listening on ws://127.0.0.1:${server.address.port}`);
