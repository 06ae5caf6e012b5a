import type { Hub } from "../hub.js";
import { type Child, h } from "../ui/dom.js";
import { type FailingWebhook, failingWebhooks, type Replica, replicas } from "./calls.js";
import { strings } from "./i18n/strings.js";
import { LiveDocuments } from "./live-documents.js";
import { Panel } from "./panel.js";
import { count, named, notShown, table, time } from "./table.js";

/** When a receiver is down, all documents fail alike, and would push the rest off the page. */
const SHOWN_WEBHOOKS = 20;

/** Starts the sections of the admin page. It returns what draws them in the current language. */
export function startOverview(hub: Hub, closed: AbortSignal): () => HTMLElement[] {
  const sections = [
    ["replicas", new Panel(() => replicas(hub), replicaTable, closed)],
    ["webhooks", new Panel(() => failingWebhooks(hub), webhookTable, closed)],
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

function webhookTable(rows: FailingWebhook[]): Child[] {
  const { columns, webhooks } = strings();
  return [
    table(webhooks, rows.slice(0, SHOWN_WEBHOOKS), [
      [columns.document, ({ doc }) => doc],
      [columns.since, ({ since }) => time(since)],
      [columns.attempts, ({ attempts }) => count(attempts)],
      [columns.error, ({ error }) => error],
    ]),
    notShown(rows.length - SHOWN_WEBHOOKS),
  ];
}
