import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { claude } from "../../src/agents/profiles/claude.js";
import { runAgentHook } from "../../src/hooks/agent.js";
import { addProject, brief, finalize, recall, reconcile, start, status } from "../../src/index.js";
import { TOOLS } from "../../src/mcp/tools.js";
import { CLI } from "../support/sandbox.js";
import { DIR, record } from "../support/team.js";
import { asAgent, existingWorkspace, otherToolsMarker } from "../support/workspace.js";

const servers = (name) => JSON.stringify({ mcpServers: { [name]: { command: "never-run" } } });

function optedInClone(sandbox, name) {
  const clone = sandbox.repository(name);
  clone.commit({ [`${DIR}/README.md`]: "# Agent sessions\n" });
  return clone;
}

test("in a registered project the brief layers identity, workspace memory and project memory", async () => {
  const { sandbox, top, shop } = existingWorkspace(["shop", "blog"]);
  const blog = sandbox.folder("ws/projects/blog");
  top.write("me/identity.md", "# Identity\n\n**Role**: Platform engineer\n**Team**: [your team]\n");
  top.write(".claude/memory/MEMORY.md", "# Memory\n\n- Releases go out on Tuesdays\n");
  top.write(".claude/memory/lessons-learned.md", "## Conventions\n\n- **[2026-01-02]** Branches are short-lived\n");
  top.write(".mcp.json", servers("cognee"));
  shop.write(".claude/memory/project-context.md", "The shop sells tea.\n");
  shop.write(
    ".claude/memory/lessons-learned.md",
    "## Conventions\n- **[2026-01-03]** Prices are cents\n## Bug Patterns\n- Carts expire\n",
  );
  shop.write(".claude/skills/deploy/SKILL.md", "Deploy.\n");
  blog.write(".claude/memory/MEMORY.md", "- Posts are drafts at first\n");
  // By name alone, the first would be the last.
  shop.write("sessions/2026-01-06-zebra-080000-aaaaaa.md", "# Session\n\n## Accomplished\n\n- Early work\n");
  blog.write("sessions/2026-01-06-auth-2-170000-bbbbbb.md", "# Session\n\n## Accomplished\n\n- Late work\n");
  const elsewhere = otherToolsMarker(blog, { workstream: "posts", summary: "Write one" });

  const started = await start(sandbox.folder("ws/projects/shop/src").env, { workstream: "auth", item: "login page" });
  expect(started.path).toMatch(/^sessions\/active\/\d{4}-\d\d-\d\d-auth-\d{6}-[0-9a-f]{6}\.md$/);
  expect(shop.read(started.path)).toMatch(/^project_slug: shop$/m);
  expect(shop.read(started.path)).not.toContain("branch:");
  expect(started.warnings).toEqual([]);
  for (const line of [
    "this is project shop.",
    "**Role**: Platform engineer",
    "Releases go out on Tuesdays",
    "preference: Branches are short-lived",
    "The shop sells tea.",
    "preference: Prices are cents",
    "Last session: 2026-01-06-auth-2-170000-bbbbbb (blog, auth-2): Late work",
    `blog, posts: ${elsewhere.id} (item "Write one", started`,
    "Lessons: 2 conventions, 1 bug pattern\n",
    "Project skills: deploy",
    "MCP servers: cognee (a semantic memory).",
  ]) {
    expect(started.brief).toContain(line);
  }
  expect(started.brief).not.toMatch(/your team|Posts are drafts|detached/);
});

test("an external clone finds its workspace by its link, from a worktree too, and keeps its own sessions", async () => {
  const { sandbox, top } = existingWorkspace();
  top.write(".mcp.json", servers("of-the-workspace"));
  top.write(".claude/memory/MEMORY.md", "- Releases go out on Tuesdays\n");
  const clone = optedInClone(sandbox, "code/api");
  clone.commit({ ".mcp.json": servers("of-the-clone") });
  await addProject(top.env, { project: clone.path });
  expect(clone.git("status", "--porcelain")).toBe("");

  const tree = clone.worktree("limits");
  const started = await start(tree.env, { workstream: "rates", item: "Limit logins" });
  expect(started.path).toBe(`${DIR}/${started.session}/memory.md`);
  expect(tree.read(started.path)).toContain("project_slug: api");
  expect(started.brief).toContain("project api (external clone)");
  expect(started.brief).toContain("MCP servers: of-the-clone. This clone uses its own");
  expect(started.brief).toContain("Releases go out on Tuesdays");
  expect((await brief(top.env)).text).toContain(`api, rates: ${started.session}`);
  expect((await finalize(tree.env, { outcome: "Limited" })).commit).not.toBeNull();
  expect((await brief(top.env)).text).toContain(`Last session: ${started.session} (api, rates): Limited`);
});

test("a clone that another tool linked is found by name, or by the way that the shell took", async () => {
  const { sandbox, top } = existingWorkspace(["shop", "api"]);
  const clone = sandbox.repository("code/api");
  symlinkSync(clone.path, top.file("projects/api"));
  await expect(start(clone.env)).rejects.toMatchObject({ code: "not-opted-in" });
  const { path, session } = clone.json("--workspace", top.path, "start", "Limit logins");
  expect(clone.has(path)).toBe(true);
  for (const variables of [{ MEMNYX_WORKSPACE: top.path }, { PWD: top.file("projects/api") }]) {
    expect(await start(clone.envWith({ variables }))).toMatchObject({ session, resumed: true });
  }
});

test("anywhere else in the workspace the work is the workspace's, and needs no git at all", () => {
  const { sandbox, top } = existingWorkspace();
  const notes = sandbox.folder("ws/notes");
  const withoutGit = (...args) => notes.run(process.execPath, [CLI, ...args], { variables: { PATH: "" } });
  expect(withoutGit("start", "Plan the year").stdout).toMatch(/workspace-level work[\s\S]*- shop: The shop/);
  expect(withoutGit("remember", "Budgets are in docs/gone.md", "--kind", "fact").status).toBe(0);
  expect(withoutGit("checkpoint", "--next", "Ask finance").status).toBe(0);
  const hook = withoutGit("hook", "agent-start", "claude");
  expect(JSON.parse(hook.stdout).hookSpecificOutput.additionalContext).toMatch(/Ask finance[\s\S]*Budgets are in/);
  const { path } = JSON.parse(withoutGit("finalize", "--json").stdout);
  expect(top.read(path)).toContain("project_slug: workspace");
  expect(withoutGit("doctor")).toMatchObject({ status: 0, stdout: "All is well.\n" });
});

test("an unregistered project gets the command that registers it", async () => {
  const { sandbox, top } = existingWorkspace();
  const folder = sandbox.folder("ws/projects/blog/posts");
  const { warnings, path } = await start(folder.env);
  expect(top.has(path)).toBe(true);
  expect(warnings).toHaveLength(1);
  const words = /`memnyx (.*)`/.exec(warnings[0])[1].split(" ");
  expect(folder.memnyx(...words).status).toBe(0);
  expect((await start(folder.env)).brief).toContain("this is project blog.");
});

test("a folder outside a named workspace is refused with directions, and left alone when none is named", async () => {
  const { sandbox, top } = existingWorkspace();
  // Its path begins like the workspace's.
  const clone = optedInClone(sandbox, "ws-other");
  const refused = clone.memnyx("start", "--workspace", top.path);
  expect(refused.status).toBe(2);
  expect(refused.stderr).toMatch(/outside the workspace[\s\S]*workspace add/);
  expect(clone.git("status", "--porcelain")).toBe("");
  expect(clone.memnyx("start", "--workspace", clone.path).stderr).toContain("is not a workspace");
  expect((await start(clone.env)).brief).not.toMatch(/workspace/i);
});

test("at the top, status, recall and reconcile span the projects, and a broken link stops none of them", async () => {
  const slugs = ["shop", "gone", ...Array.from({ length: 9 }, (_, number) => `p${number}`)];
  const { sandbox, top, shop } = existingWorkspace(slugs);
  for (const slug of slugs.slice(2)) {
    top.write(
      `projects/${slug}/.claude/memory/MEMORY.md`,
      `- Invoices of ${slug} are paper\n- Invoices are numbered\n`,
    );
    top.write(`projects/${slug}/AGENTS.md`, "# Agents\n");
  }
  symlinkSync(sandbox.folder("gone").path, top.file("projects/gone"));
  rmSync(sandbox.folder("gone").path, { recursive: true });
  const api = optedInClone(sandbox, "api");
  await addProject(top.env, { project: api.path });
  for (const folder of [top, shop, api]) folder.write("AGENTS.md", "# Agents\n");
  await record(shop, "Invoices are sent as PDF files", { kind: "preference" });
  await record(api, "Invoices are paged by cursor", { kind: "preference" });
  await record(top, "Invoices of p3 are kept for ten years", {
    kind: "preference",
    evidence: ["projects/p3/AGENTS.md"],
  });

  const { sessions, warnings } = await status(top.env);
  expect(sessions.map(({ project }) => project).sort()).toEqual(["api", "shop", "workspace"]);
  expect(warnings).toEqual([expect.stringContaining("projects/gone is a broken link")]);
  expect((await status(shop.env)).sessions).toHaveLength(1);
  expect((await status(optedInClone(sandbox, "ws/scratch").env)).sessions).toEqual([]);
  const { entries, total } = await recall(top.env, { query: "invoices", limit: 20 });
  expect(total).toBe(13);
  expect(entries.find(({ text }) => text.includes("cursor"))).toMatchObject({
    project: "api",
    delivery: "uncommitted",
  });
  expect((await recall(shop.env, { query: "cursor" })).entries).toEqual([]);

  const { files } = await reconcile(top.env, { yes: true });
  expect(files.map(({ path }) => path)).toEqual([
    api.file("AGENTS.md"),
    "projects/p3/AGENTS.md",
    "projects/shop/AGENTS.md",
  ]);
  expect(shop.read("AGENTS.md")).toMatch(/^[^I]*Invoices are sent as PDF files\n$/);
  expect(api.read("AGENTS.md")).not.toContain("PDF");
  expect(top.read("AGENTS.md")).toBe("# Agents\n");
});

test("an agent's exit hook checkpoints its own marker, and the MCP tool ticks its item", async () => {
  const { shop } = existingWorkspace();
  const { path } = await start(asAgent(shop, "one"), { workstream: "auth", item: "login page" });
  await runAgentHook("agent-end", claude, JSON.stringify({ session_id: "one", cwd: shop.path }), shop.env);
  expect(shop.read(path)).toContain("## Replay Anchor");
  await TOOLS.finalize.run(shop.env, { done: ["login page"] });
  expect(shop.read("workstreams/auth.md")).toContain("[x] Add the login page");
});
