import { expect, test } from "vitest";
import { finalize, fold, forget, merge, recall, start } from "../../src/index.js";
import { projectWith } from "../curation/support.js";
import { DIR, record } from "../support/team.js";

const withCrs = (text) => text.replaceAll("\n", "\r");

test("memory files whose lines end in CR are read, folded into and purged, and keep their endings", async () => {
  const work = projectWith({});
  const texts = async () => (await recall(work.env, {})).entries.map(({ text }) => text).sort();
  await start(work.env, { workstream: "auth" });
  const first = await record(work, "Tokens rotate\ndaily", { why: "They leak" });
  await record(work, "Deleted by hand");
  await record(work, "Read the spec", { kind: "breadcrumb" });
  await record(work, "Add refresh", { kind: "followup" });
  await finalize(work.env);
  work.edit(`${DIR}/MEMORY.md`, (text) => text.replace(/^.*Deleted by hand.*\n/m, ""));
  work.commitAll();
  const before = await texts();
  const files = work.git("ls-files", DIR).split("\n");
  for (const file of files) work.edit(file, withCrs);
  work.commitAll();
  expect(await texts()).toEqual(before);
  expect(await fold(work.env)).toMatchObject({ files: [], warnings: [] });

  await start(work.env, { workstream: "auth" });
  const { path } = await record(work, "Keys are per tenant");
  work.edit(path, withCrs);
  await record(work, "Tenants have a quota");
  await finalize(work.env, { done: ["Add refresh"] });
  await forget(work.env, { id: first.id });
  expect(await texts()).toEqual(expect.arrayContaining(["Keys are per tenant", "Tenants have a quota"]));
  expect(work.read(`${DIR}/workstreams/auth.md`)).toContain("\r- [x] Add refresh");
  for (const file of [...files, path]) expect(work.read(file), file).not.toMatch(/\n|Tokens rotate/);
});

test("files whose lines end in CR merge by their items", () => {
  const [base, ours, theirs, both] = ["- a\n", "- a\n- b\n", "- a\n- c\n", "- a\n- b\n- c\n"];
  expect(merge(withCrs(base), withCrs(ours), withCrs(theirs)).text).toBe(withCrs(both));
  expect(merge(base, withCrs(ours), theirs).text).toBe(withCrs(both));
});
