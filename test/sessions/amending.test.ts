import { expect, test } from "vitest";
import { finalize, recall, start } from "../../src/index.js";
import { record, Team } from "../support/team.js";

function onBranch() {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  return work;
}

test("an error text alone amends a private entry", async () => {
  const work = onBranch();
  const { id } = await record(work, "The proxy needs a restart", { private: true });
  const again = await record(work, "The proxy needs a restart", { private: true, when: "ECONNRESET" });
  expect(again).toMatchObject({ id, amended: true });
});

test("a reason that an amendment adds is kept from formatters", async () => {
  const work = onBranch();
  await record(work, "Imports are lazy");
  const { path } = await record(work, "Imports are lazy", { when: "ImportError", why: "see __init__.py" });
  expect(work.read(path)).toContain("prettier-ignore");
});

test("an outcome joins what a session has under Accomplished", async () => {
  const work = onBranch();
  const { path } = await start(work.env, { goal: "Ship it" });
  work.edit(path, (text) => text.replace(/## Outcome\n\n<!--.*-->/, "## Accomplished\n\nThe form works."));
  await finalize(work.env, { outcome: "The tests pass." });
  expect(work.read(path)).toContain("## Accomplished\n\nThe form works.\n\nThe tests pass.\n");
});

test("an item under a heading that only begins with Outcome is an entry", async () => {
  const work = onBranch();
  const { path } = await start(work.env, { goal: "Measure it" });
  work.edit(path, (text) => `${text}\n## Outcome of the load test\n\n- The slowest call takes 40 ms\n`);
  expect((await recall(work.env, { query: "slowest" })).entries).toHaveLength(1);
});

test("a list under Goal with a note in its heading is prose, and one under a longer heading is not", async () => {
  const work = onBranch();
  const { path } = await start(work.env, { goal: "Measure it" });
  const sections = "## Goal (revised)\n\n- Measure the queue\n\n## Goal of the next sprint\n\n- Shorten the queue\n";
  work.edit(path, (text) => `${text}\n${sections}`);
  expect((await recall(work.env, { query: "queue" })).entries).toMatchObject([{ text: "Shorten the queue" }]);
});
