// The hub's REST calls. Their addresses are relative, so they work under any path prefix.
import type { ErrorCode, Json, Op, Role } from "../src/index.js";

const PAGE_SIZE = 1000;
const HISTORY_PAGE_SIZE = 50;

export interface Listing {
  id: string;
  kind: string;
  title?: string;
  role: Role;
}

export type GuestRole = "reader" | "editor";

export interface Invitation {
  id: string;
  role: GuestRole;
  by: string;
  expires: number;
  code: string;
  /** A revocation has closed it to newcomers. */
  closed?: boolean;
}

export interface InvitationPreview {
  doc: string;
  title?: string;
  role: GuestRole;
  by: string;
}

export interface ImportOptions {
  title: string;
  /** The file's media type, with its charset if that is named. */
  type: string;
  delimiter?: string;
  decimal?: string;
  signal: AbortSignal;
  /** Hears how much of the file has been sent, from 0 to 1. */
  onProgress(share: number): void;
}

export interface ImportReport {
  sheets: number;
  cells: number;
  notes: string[] | null;
}

/** A change of one key, or with `unlocked` a lock that was taken from its holder. */
export interface HistoryEntry {
  seq: number;
  at: number;
  user: string;
  name: string;
  key: string;
  value?: Json;
  previous?: Json;
  /** The change was too large for what it replaced to be kept. */
  partial?: boolean;
  unlocked?: { user: string; name: string };
}

export class HubError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function failedWith(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof HubError && codes.includes(error.code);
}

export class Hub {
  readonly #token: string | undefined;

  constructor(token?: string) {
    this.#token = token;
  }

  /** Returns my role for each id or pattern. */
  async grants(): Promise<Map<string, string>> {
    const { docs } = await this.#json<{ docs?: Record<string, string> }>("GET", "me");
    return new Map(Object.entries(docs ?? {}));
  }

  async documents(): Promise<Listing[]> {
    type Page = { docs: Listing[]; more: boolean; next: string };
    const all: Listing[] = [];
    const query = new URLSearchParams({ limit: String(PAGE_SIZE) });
    for (;;) {
      const page = await this.#json<Page>("GET", `docs?${query}`);
      all.push(...page.docs);
      if (!page.more) return all;
      query.set("after", page.next);
    }
  }

  read(doc: string): Promise<{ kind: string; parts?: unknown[] }> {
    return this.#json("GET", pathOf(doc));
  }

  create(doc: string, kind: string, title: string): Promise<{ epoch: string; seq: number }> {
    return this.#json("PUT", pathOf(doc), { kind, title });
  }

  async rename(doc: string, title: string): Promise<void> {
    await this.#json("PATCH", pathOf(doc), { title });
  }

  async write(doc: string, epoch: string, base: number, ops: Op[]): Promise<void> {
    await this.#json("POST", pathOf(doc, "/write"), { epoch, base, ops });
  }

  async delete(doc: string): Promise<void> {
    await this.#call("DELETE", pathOf(doc));
  }

  async export(doc: string, format: string): Promise<Blob> {
    return (await this.#call("GET", pathOf(doc, `/export?format=${format}`))).blob();
  }

  /** The notes say what the file lacks. */
  async exportWorkbook(doc: string, query: Record<string, string>, signal: AbortSignal) {
    const path = pathOf(doc, `/export?${new URLSearchParams(query)}`);
    const response = await this.#call("GET", path, undefined, signal);
    const notes = decodeURIComponent(response.headers.get("Collabhub-Notes") ?? "[]");
    return { file: await response.blob().catch(unreachable), notes: JSON.parse(notes) as string[] };
  }

  /** Only an XMLHttpRequest tells how far an upload has come. */
  async import(doc: string, file: Blob, options: ImportOptions): Promise<ImportReport> {
    const { title, type, delimiter = "", decimal = "", signal, onProgress } = options;
    const query = new URLSearchParams({ title, delimiter, decimal });
    const request = new XMLHttpRequest();
    request.open("POST", `v1/${pathOf(doc, `/import?${query}`)}`);
    request.responseType = "json";
    for (const header of Object.entries(this.#headers(type))) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.upload.onload = () => onProgress(1);
    signal.addEventListener("abort", () => request.abort());
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(file);
    });
    if (request.status >= 200 && request.status < 300) return request.response;
    throw refusalOf(request.response, request.statusText);
  }

  /** Newest first. Without `keys`, it is that of the whole document. */
  async history(
    doc: string,
    { keys, before }: { keys: string[]; before?: number },
    signal: AbortSignal,
  ): Promise<{ epoch: string; history: HistoryEntry[]; more: boolean }> {
    const query = new URLSearchParams({ limit: String(HISTORY_PAGE_SIZE) });
    for (const key of keys) query.append("key", key);
    if (before !== undefined) query.set("before", String(before));
    return (await this.#call("GET", pathOf(doc, `/history?${query}`), undefined, signal)).json();
  }

  async invitations(doc: string): Promise<Invitation[]> {
    const path = pathOf(doc, "/invitations");
    return (await this.#json<{ invitations: Invitation[] }>("GET", path)).invitations;
  }

  invite(doc: string, role: GuestRole, ttl: number): Promise<Invitation> {
    return this.#json("POST", pathOf(doc, "/invitations"), { role, ttl });
  }

  async withdraw(doc: string, { id }: Invitation): Promise<void> {
    await this.#call("DELETE", pathOf(doc, `/invitations/${encodeURIComponent(id)}`));
  }

  /** Releases a lock, whoever holds it. */
  async release(doc: string, key: string): Promise<void> {
    await this.#json("POST", pathOf(doc, "/unlock"), { keys: [key], force: true });
  }

  /** Makes a call that only one page needs. */
  get<Answer>(path: string): Promise<Answer> {
    return this.#json("GET", path);
  }

  preview(code: string): Promise<InvitationPreview> {
    return this.#json("POST", "invitations/preview", { code });
  }

  accept(code: string, name: string): Promise<{ doc: string; token: string }> {
    return this.#json("POST", "invitations/accept", { code, name });
  }

  async #json<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    return (await this.#call(method, path, body)).json();
  }

  async #call(method: string, path: string, body?: object, signal?: AbortSignal) {
    const headers = this.#headers("application/json");
    const request = { method, headers, body: JSON.stringify(body), signal };
    const response = await fetch(`v1/${path}`, request).catch(unreachable);
    if (response.ok) return response;
    throw refusalOf(await response.json().catch(() => null), response.statusText);
  }

  #headers(type: string): Record<string, string> {
    const headers: Record<string, string> = { "Content-Type": type };
    // A link that was mangled on its way can hold characters that no header may.
    if (this.#token) headers.Authorization = `Bearer ${encodeURIComponent(this.#token)}`;
    return headers;
  }
}

function unreachable(error: unknown): never {
  throw new HubError("unavailable", String(error));
}

/** A proxy's error page is not JSON, and so has no `problem`. */
function refusalOf(problem: Partial<HubError> | null, statusText: string): HubError {
  return new HubError(problem?.code ?? "unavailable", problem?.message ?? statusText);
}

export function pathOf(doc: string, rest = ""): string {
  return `docs/${encodeURIComponent(doc)}${rest}`;
}
