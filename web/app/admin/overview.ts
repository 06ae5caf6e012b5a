import type { Hub } from "../hub.js";
import { type Child, h } from "../ui/dom.js";
import { type Replica, replicas } from "./calls.js";
import { strings } from "./i18n/strings.js";
import { LiveDocuments } from "./live-documents.js";
import { Panel } from "./panel.js";
import { count, named, table, time } from "./table.js";

/** Starts the sections of the admin page. It returns what draws them in the current language. */
export function startOverview(hub: Hub, closed: AbortSignal): () => HTMLElement[] {
  const sections = [
    ["replicas", new Panel(() => replicas(hub), replicaTable, closed)],
    ["documents", new LiveDocuments(hub, closed)],
  ] as const;
  return () =>
    sections.map(([name, section]) => {
      section.draw();
      return h("section", {}, h("h2", {}, strings()[name].heading), section.element);
    });
}

function replicaTable(rows: Replica[]): Child[] {
  const { columns } = strings();
  return [
    table(strings().replicas, rows, [
      [columns.host, ({ host, id }) => named(host, id)],
      [columns.version, ({ version }) => version],
      [columns.since, ({ started }) => time(started)],
      [columns.connections, ({ connections }) => count(connections)],
      [columns.loaded, ({ documents }) => count(documents)],
    ]),
  ];
}
