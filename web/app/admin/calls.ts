// The REST calls that only the admin page makes.
import type { Lock, Member } from "../../src/index.js";
import { type Hub, pathOf } from "../hub.js";

const PAGE_SIZE = 50;

export interface LiveDocument {
  id: string;
  kind?: string;
  title?: string;
  members: number;
  locks: number;
  unavailable?: boolean;
}

export interface LivePage {
  docs: LiveDocument[];
  next?: string;
}

export interface Replica {
  id: string;
  host: string;
  version: string;
  started: number;
  connections: number;
  documents: number;
}

export interface FailingWebhook {
  doc: string;
  since: number;
  attempts: number;
  error: string;
}

export interface Presence {
  members: Member[];
  unlisted?: number;
  locks: Lock[];
}

export function liveDocuments(hub: Hub, prefix: string, after = ""): Promise<LivePage> {
  const query = new URLSearchParams({ prefix, after, limit: String(PAGE_SIZE) });
  return hub.get(`admin/docs?${query}`);
}

export async function replicas(hub: Hub): Promise<Replica[]> {
  return (await hub.get<{ replicas: Replica[] }>("admin/replicas")).replicas;
}

export async function failingWebhooks(hub: Hub): Promise<FailingWebhook[]> {
  return (await hub.get<{ failing: FailingWebhook[] }>("admin/webhooks")).failing;
}

export async function presence(hub: Hub, doc: string): Promise<Presence> {
  const [members, locks] = await Promise.all([
    hub.get<Omit<Presence, "locks">>(pathOf(doc, "/members")),
    hub.get<Pick<Presence, "locks">>(pathOf(doc, "/locks")),
  ]);
  return { ...members, ...locks };
}
