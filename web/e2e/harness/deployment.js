import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startRedis, startReplica } from "./servers.js";
import { environment, freePort, startProcess, temporaryDirectory } from "./system.js";

const SHIPPED = new URL("../../../deploy/nginx.conf", import.meta.url);

/** Runs what deploy/compose.yaml does: nginx, three replicas and Redis. `url` is nginx's. */
export async function startDeployment(flags = []) {
  const redis = await startRedis();
  const replicas = await Promise.all([1, 2, 3].map(() => startReplica(redis, flags)));
  const nginx = await startNginx(replicas);
  return {
    url: nginx.url,
    replicas,
    /** Starts a replica that has stopped, at the address that nginx knows. */
    async revive(index) {
      const { host } = new URL(replicas[index].url);
      replicas[index] = await startReplica(redis, [...flags, "--listen", host]);
    },
    stop: () => Promise.all([nginx, ...replicas, redis].map((server) => server.stop())),
  };
}

/** Only the addresses differ from the shipped file. */
async function startNginx(replicas) {
  const host = `127.0.0.1:${await freePort()}`;
  const config = readFileSync(SHIPPED, "utf8")
    .replace(/hub(\d):8080/g, (_, number) => new URL(replicas[number - 1].url).host)
    .replace("listen 8080;", `listen ${host};`);
  assert.doesNotMatch(config, /\b8080\b/);
  const prefix = temporaryDirectory();
  writeFileSync(join(prefix, "nginx.conf"), config);
  // A worker process would outlive a master that is killed.
  const args = ["-p", prefix, "-e", "stderr", "-c", "nginx.conf", "-g", "master_process off;"];
  const PATH = `${environment.PATH}:/usr/sbin`;
  const { stop } = await startProcess("nginx", args, /RLIMIT_NOFILE/, { PATH });
  return { url: `http://${host}`, stop };
}
