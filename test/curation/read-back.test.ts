import { expect, test } from "vitest";
import { brief, finalize, fold, forget, recall, reconcile, start } from "../../src/index.js";
import { DIR, record, Team } from "../support/team.js";

const texts = async (work, query) => (await recall(work.env, { query })).entries.map(({ text }) => text);

function withFiles(files) {
  const { work } = new Team();
  work.commit(files);
  return work;
}

test.each([
  ["a decision record", { "docs/decisions/README.md": "# Decisions\n" }],
  ["PROJECT_MEMORY.md", { "PROJECT_MEMORY.md": "# Shop\n\n## Key Decisions\n\n- Prices are in cents\n" }],
])("a decision that was copied to %s is shown once, and not at all when superseded", async (_, files) => {
  const work = withFiles(files);
  const old = await record(work, "Carts are stored in Redis", { why: "It is fast", evidence: ["README.md"] });
  expect((await reconcile(work.env, { yes: true })).files).toMatchObject([{ outcome: "written" }]);
  expect(await texts(work, "carts")).toEqual(["Carts are stored in Redis"]);
  await record(work, "Carts are stored in Postgres", { supersedes: [old.id] });
  await finalize(work.env);
  expect(await texts(work, "carts")).toEqual(["Carts are stored in Postgres"]);
  await reconcile(work.env, { yes: true });
  expect(await texts(work, "carts")).toEqual(["Carts are stored in Postgres"]);
});

test("a curated line that says more than the entry is still shown", async () => {
  const work = withFiles({ "PROJECT_MEMORY.md": "# Shop\n\n## Key Decisions\n\n- Use Redis: but only as a cache\n" });
  await record(work, "Use Redis");
  expect(await texts(work, "redis")).toHaveLength(2);
});

test("a decision record that another says it supersedes is not shown", async () => {
  const work = withFiles({
    "docs/adr/0001-redis.md": "# 1. Carts in Redis\n\n## Status\n\nAccepted\n",
    "docs/adr/0002-postgres.md":
      "# 2. Carts in Postgres\n\n## Status\n\nAccepted\n\nSupersedes [1](./0001-redis.md).\n",
  });
  expect(await texts(work, "carts")).toEqual([expect.stringContaining("Postgres")]);
});

test("a follow-up that was ticked in the status file is no longer briefed", async () => {
  const work = withFiles({ "docs/PROJECT_STATUS.md": "# Shop\n\n## Backlog\n\n- [ ] Ship\n" });
  await record(work, "Handle chargebacks", { kind: "followup" });
  await reconcile(work.env, { yes: true });
  expect((await brief(work.env)).text.match(/Handle chargebacks/g)).toHaveLength(1);
  work.edit("docs/PROJECT_STATUS.md", (text) => text.replace("[ ] Handle", "[x] Handle"));
  expect((await brief(work.env)).text).not.toContain("Handle chargebacks");
});

test("forget names the curated files that still have the entry's words", async () => {
  const work = withFiles({ "AGENTS.md": "# Agents\n\n## Conventions\n\n- Be brief\n" });
  work.sandbox.folder("home/.claude/projects");
  const shared = await record(work, "Always run the formatter first", { kind: "preference" });
  const own = await record(work, "Staging is slow before nine", { kind: "fact", private: true });
  await reconcile(work.env, { yes: true });
  expect((await forget(work.env, { id: shared.id })).warnings).toEqual([
    expect.stringContaining("AGENTS.md still has"),
  ]);
  expect((await forget(work.env, { id: own.id })).warnings).toEqual([
    expect.stringContaining("project_work.md still has"),
  ]);
});

test("a follow-up in the words of a ticked item is a new open item, before the fold and after", async () => {
  const { work } = new Team();
  const followUp = async () => {
    await start(work.env, { workstream: "ops" });
    await record(work, "Renew the certificate", { kind: "followup" });
  };
  await followUp();
  await finalize(work.env, { done: ["Renew the certificate"] });
  work.git("switch", "-qc", "later");
  await followUp();
  await finalize(work.env);
  expect((await brief(work.env)).text).toContain("Renew the certificate");
  await fold(work.env);
  expect(work.read(`${DIR}/workstreams/ops.md`).match(/\[.\] Renew/g)).toEqual(["[x] Renew", "[ ] Renew"]);
  expect((await brief(work.env)).text).toContain("Renew the certificate");
});

test("a decision whose record has a shortened title is shown once", async () => {
  const work = withFiles({ "docs/decisions/README.md": "# Decisions\n" });
  const text = `Carts are stored in Redis${", and stay there".repeat(8)}. They expire.`;
  await record(work, text);
  await reconcile(work.env, { yes: true });
  expect(await texts(work, "carts")).toEqual([text]);
});
