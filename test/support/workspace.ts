import { Sandbox } from "./sandbox.js";

export const AUTH = `# Workstream: auth

Started: 2026-01-05

**Status**: [2026-01-06] Login works behind a flag

### Open Items

* [ ] Rotate the refresh tokens in src/auth.ts
* [ ] Add the login page
  * [ ] Style the login form
* [X] Choose a session store

### Decisions

- [2026-01-05] Sessions live in Redis
`;

/** The environment of a coding agent that gives its session id. */
export function asAgent(folder, id) {
  return folder.envWith({ variables: { CLAUDE_CODE_SESSION_ID: id } });
}

/** A workspace as other tools leave it, with no git and nothing of memnyx's in it. */
export function existingWorkspace(slugs = ["shop"]) {
  const sandbox = new Sandbox();
  const top = sandbox.folder("ws");
  const projects = Object.fromEntries(
    slugs.map((slug) => [slug, { description: `The ${slug}`, created: "2026-01-05T09:00:00+01:00" }]),
  );
  top.write(".claude/.workspace", "");
  top.write(REGISTRY, JSON.stringify({ schemaVersion: "1.0", projects }, null, 4));
  const shop = sandbox.folder("ws/projects/shop");
  shop.write("workstreams/auth.md", AUTH);
  return { sandbox, top, shop };
}

export const REGISTRY = ".claude/projects-index.json";

/** Writes an active marker as another tool does. Its summary is not quoted. */
export function otherToolsMarker(
  scope,
  { workstream = "auth", summary = "Add the login page", clock = "093000" } = {},
) {
  const id = `2026-01-07-${workstream}-${clock}-abc${clock.slice(0, 3)}`;
  const path = `sessions/active/${id}.md`;
  const keys = `project_slug: shop\nworkstream_slug: ${workstream}\nopen_item_slug: item\nopen_item_summary: ${summary}`;
  const body = "Active session marker. It moves when the session closes.";
  scope.write(path, `---\n${keys}\nstarted_at: 2026-01-07T09:30:00+01:00\nsession_id: ${id}\n---\n${body}\n`);
  return { id, path, text: scope.read(path) };
}
