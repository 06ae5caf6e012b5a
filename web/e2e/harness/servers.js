import { cpSync, rmSync } from "node:fs";
import { after, before } from "node:test";
import { hubBinary } from "./binary.js";
import { freePort, startProcess, temporaryDirectory } from "./system.js";
import { SECRET } from "./tokens.js";

const ANY_PORT = ["--listen", "127.0.0.1:0"];

class Redis {
  #directory = temporaryDirectory();
  #port;
  #process;

  constructor(port) {
    this.#port = port;
    this.url = `redis://127.0.0.1:${port}`;
  }

  /** Starts from the files that it had when it stopped. */
  async start() {
    const place = ["--bind", "127.0.0.1", "--port", `${this.#port}`, "--dir", this.#directory];
    const durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""];
    this.#process = await startProcess("redis-server", [...place, ...durable], /Ready to acc/);
    return this;
  }

  stop(signal) {
    return this.#process.stop(signal);
  }

  /** Copies its files, and returns what starts it from that copy once it has stopped. */
  keepFiles() {
    const kept = temporaryDirectory();
    cpSync(this.#directory, kept, { recursive: true });
    return () => {
      rmSync(this.#directory, { recursive: true });
      cpSync(kept, this.#directory, { recursive: true });
      return this.start();
    };
  }
}

export async function startRedis(triesLeft = 3) {
  try {
    return await new Redis(await freePort()).start();
  } catch (error) {
    // Redis cannot pick its own port, and another process may have taken this one meanwhile.
    if (triesLeft > 1 && /already in use/.test(error.message)) return startRedis(triesLeft - 1);
    throw error;
  }
}

export async function startReplica(redis, flags = []) {
  const args = ["serve", ...ANY_PORT, "--redis", redis.url, "--secret", SECRET, ...flags];
  const { match, stop } = await startProcess(hubBinary(), args, /is listening on (\S+)\n/);
  return { url: match[1], stop };
}

/** Starts a hub with its own store and secret. `link` is the sign-in link that it prints. */
export async function startBareHub() {
  const { match, stop } = await startProcess(hubBinary(), ["serve", ...ANY_PORT], /^(http\S+)\n/m);
  return { link: match[1], stop };
}

/** Gives the enclosing suite `redis`, and the replicas `first` and `second` over it. */
export function useCluster(flags = []) {
  const cluster = {};
  before(async () => {
    cluster.redis = await startRedis();
    cluster.first = await startReplica(cluster.redis, flags);
    cluster.second = await startReplica(cluster.redis, flags);
  });
  after(() => Promise.all(Object.values(cluster).map((server) => server.stop())));
  return cluster;
}
