import { describe, expect, test } from "vitest";
import { checkpoint, finalize, merge, remember, rescue, start, status } from "../../src/index.js";
import { reparse } from "../../src/model/session/session.js";
import { addEntries, asFinalized, newSession } from "../../src/model/session/session-edits.js";
import { combineVersions } from "../../src/model/session/session-versions.js";
import { onBranch } from "../check/branches.js";
import { record } from "../support/team.js";
import { existingWorkspace } from "../support/workspace.js";

const bodyOf = (text) => text.slice(text.indexOf("# ")).replaceAll(/ <!-- memnyx .*-->/g, "");
const headingsOf = (text) => text.match(/(?<=^## ).*/gm);

test("a finalized file has only what was written, and finalize lists the rest each time", async () => {
  const { work } = onBranch();
  const { path } = await record(work, "Use a queue");
  await checkpoint(work.env, { commit: true });
  const placeholders = ["Goal", "Approach", "Problems Encountered", "Follow-ups"];
  expect(await finalize(work.env, { outcome: "It works" })).toMatchObject({ placeholders });
  expect(bodyOf(work.read(path))).toBe(
    "# Memory: feat\n\n## Key Decisions\n\n- Use a queue\n\n## Outcome\n\nIt works\n",
  );
  expect(await finalize(work.env)).toMatchObject({ placeholders, commit: null });
  await expect(finalize(work.env, { strict: true })).rejects.toMatchObject({ code: "incomplete" });
  expect(work.git("status", "--porcelain")).toBe("");
});

test("a section that its author took out was not left empty, the second time either", async () => {
  const { work } = onBranch();
  const { path } = await start(work.env, { goal: "Look around" });
  work.edit(path, (text) => text.slice(0, text.indexOf("\n## Key Decisions")));
  for (const _ of [1, 2]) expect(await finalize(work.env, { strict: true })).toMatchObject({ placeholders: [] });
});

test("a section stays if someone wrote anything in it, also with CRLF", async () => {
  const { work } = onBranch();
  const { path } = await start(work.env, { goal: "Look around" });
  await checkpoint(work.env, { next: "Ask Ada" });
  work.edit(path, (text) =>
    text
      .replace(/<!-- One item for each decision.*/, "<!-- Ask Ada first -->")
      .replace(/<!-- How the work.*/, "$&\n\nBy bisecting.")
      .replace("## Outcome", "## Scratch\n\n## Outcome (none yet)")
      .replaceAll("\n", "\r\n"),
  );
  await finalize(work.env);
  expect(bodyOf(work.read(path)).replace(/## Replay Anchor[\s\S]*Next task: Ask Ada\r\n/, "")).toBe(
    [
      "# Memory: feat",
      "## Goal",
      "Look around",
      "## Key Decisions",
      "<!-- Ask Ada first -->",
      "## Approach",
      "By bisecting.",
      "## Scratch",
      "## Outcome (none yet)",
      "",
    ].join("\r\n\r\n"),
  );
});

test("a rescue that finalizes a session leaves no empty section either", async () => {
  const { work } = onBranch();
  const agent = work.worktree("agent");
  const { session, path } = await record(agent, "Use a queue");
  work.git("worktree", "remove", "--force", agent.path);
  work.git("branch", "-qD", "agent");
  await rescue(work.env, { session, onto: "feat" });
  expect(headingsOf(work.read(path))).toEqual(["Key Decisions"]);
});

test("a plain folder keeps the four headings that other tools read, with no prompts", async () => {
  const { shop } = existingWorkspace();
  await start(shop.env, { workstream: "auth" });
  await remember(shop.env, { text: "Use a queue", kind: "decision" });
  const text = shop.read((await finalize(shop.env)).path);
  expect(headingsOf(text)).toEqual(["Key Decisions", "Accomplished", "Open Items", "Problems & Resolutions"]);
  expect(bodyOf(text)).not.toContain("<!--");
});

test("an editor that saves the open file again adds its words, and no empty section", async () => {
  const { work } = onBranch();
  const { path } = await record(work, "Use a queue");
  const open = work.read(path);
  await finalize(work.env);
  work.write(path, open.replace(/<!-- How the work.*/, "By bisecting."));
  await status(work.env);
  await finalize(work.env);
  expect(headingsOf(work.git("show", `HEAD:${path}`))).toEqual(["Key Decisions", "Approach"]);
});

describe("with an earlier open copy", () => {
  const entry = (id, kind) => ({ id, kind, text: `Entry ${id}`, evidence: [], supersedes: [], buildsOn: [] });
  const marker = { session_id: "2026-03-01-login-3fa9c1", state: "open", branch: "login", started_at: "2026-03-01" };
  const open = addEntries(newSession(marker, "memory.md"), [entry("aa", "decision")]);
  const closed = asFinalized(addEntries(open, [entry("bb", "fact")]), "2026-03-02T09:00Z");
  const extended = addEntries(open, [entry("cc", "pitfall")]);

  test.each([
    ["a base", open.text],
    ["no base", ""],
  ])("a merge with %s brings no empty section back, and keeps what was added to one", (_, base) => {
    for (const inOrder of [(a, b) => [a, b], (a, b) => [b, a]]) {
      expect(merge(base, ...inOrder(open.text, closed.text))).toMatchObject({ text: closed.text, conflicts: [] });
      const { text, conflicts } = merge(base, ...inOrder(extended.text, closed.text));
      expect(conflicts).toEqual([]);
      expect(headingsOf(text).sort()).toEqual(["Facts", "Key Decisions", "Problems Encountered"]);
      expect(reparse(open, text).entries).toHaveLength(3);
    }
  });

  test("nor does a rescue onto it", () => {
    expect(combineVersions(open, closed, false).text).toBe(closed.text);
    expect(combineVersions(closed, open, false).text).toBe(closed.text);
  });
});
