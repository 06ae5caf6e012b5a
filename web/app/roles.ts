import type { Role } from "../src/index.js";

export function mayEdit(role: Role | undefined): boolean {
  return role === "editor" || mayManage(role);
}

/** Whether a role may create, rename, share and delete. */
export function mayManage(role: string | undefined): boolean {
  return role === "owner" || role === "admin";
}

/** Whether a token is admin of every document, with no exception. */
export function isOperator(grants: Map<string, string>): boolean {
  return grants.has("*") && [...grants.values()].every((role) => role === "admin");
}

/** Returns the role that a token's grants give in a document: the most specific one wins. */
export function roleIn(grants: Map<string, string>, doc: string): string | undefined {
  const covering = prefixesOf(grants).filter((prefix) => doc.startsWith(prefix));
  return grants.get(doc) ?? grants.get(`${covering.at(-1)}*`);
}

/** Returns the shortest prefix under which a token may create documents, if there is one. */
export function ownedPrefix(grants: Map<string, string>): string | undefined {
  return prefixesOf(grants).find((prefix) => mayManage(grants.get(`${prefix}*`)));
}

function prefixesOf(grants: Map<string, string>): string[] {
  return [...grants.keys()]
    .filter((pattern) => pattern.endsWith("*"))
    .map((pattern) => pattern.slice(0, -1))
    .sort((a, b) => a.length - b.length);
}
