// Routes live in the fragment, which no server or proxy sees.

export type Route =
  | { page: "home" }
  | { page: "admin" }
  | { page: "document"; doc: string }
  | { page: "invitation"; code: string };

export const HOME: Route = { page: "home" };

/** Reads a fragment. A sign-in link has a token besides its route. */
export function parseFragment(fragment: string): { route: Route; token?: string } {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  const [code, doc, token] = ["invite", "doc", "token"].map(
    (name) => fields.get(name) || undefined,
  );
  if (code) return { route: { page: "invitation", code }, token };
  if (fields.has("admin")) return { route: { page: "admin" }, token };
  return { route: doc ? { page: "document", doc } : HOME, token };
}

export function hrefOf(route: Route): string {
  switch (route.page) {
    case "home":
      return "#";
    case "admin":
      return "#admin";
    case "document":
      return `#${new URLSearchParams({ doc: route.doc })}`;
    case "invitation":
      return `#${new URLSearchParams({ invite: route.code })}`;
  }
}

export function invitationLink(code: string): string {
  return new URL(hrefOf({ page: "invitation", code }), location.origin + location.pathname).href;
}

export function exampleHref(token: string, doc: string): string {
  return `example/#${new URLSearchParams({ token, doc })}`;
}

export function navigate(route: Route): void {
  location.hash = hrefOf(route);
}
