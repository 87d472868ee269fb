import { expect, test } from "vitest";
import { brief, recall } from "../../src/index.js";
import { record, Team } from "../support/team.js";

test("worktree B sees A's pitfall before A merges, labelled as unmerged and from A", async () => {
  const { work } = new Team();
  const [a, b] = [work.worktree("feat/a"), work.worktree("feat/b")];
  const { id, session } = await record(a, "The payment sandbox rejects amounts over 999", { kind: "pitfall" });

  expect((await brief(b.env)).text).toContain(`over 999 (${id}; ${session}; unmerged, from feat/a)`);
  expect((await recall(b.env, { query: "payments" })).entries).toMatchObject([
    { id, kind: "pitfall", source: session, delivery: "uncommitted", unmerged: true, branch: "feat/a", stale: false },
  ]);
  expect((await brief(a.env)).text).not.toContain("unmerged");
  expect(b.git("status", "--porcelain")).toBe("");
});
