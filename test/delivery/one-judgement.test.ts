import { expect, test } from "vitest";
import { finalize, recall } from "../../src/index.js";
import { deliveryOf, record, Team, workAndFinalize } from "../support/team.js";

const recalled = async (folder, entry) => (await recall(folder.env, { query: entry })).entries[0]?.delivery;

/** `recall` is asked first, so that it cannot lean on what `status` has recorded. */
async function expectBoth(folder, { session, entry }, delivery) {
  expect(await recalled(folder, entry)).toBe(delivery);
  expect(await deliveryOf(folder, session)).toBe(delivery);
  expect(await recalled(folder, entry)).toBe(delivery);
}

test("after a squash that left the memory behind, recall and status both say stranded", async () => {
  const team = new Team();
  const { work } = team;
  work.git("switch", "-qc", "feat");
  work.commit({ "a.js": "a\n" });
  work.git("push", "-qu", "origin", "feat");
  const { id: entry, session } = await record(work, "Tokens rotate");
  await expectBoth(work, { session, entry }, "uncommitted");
  await finalize(work.env);
  await expectBoth(work, { session, entry }, "committed");

  team.land("feat");
  work.git("fetch", "-q");
  await expectBoth(work, { session, entry }, "stranded");
});

test("they agree on an open session whose branch has merged, and on one whose work went on without it", async () => {
  const team = new Team();
  const { work } = team;
  const open = work.worktree("open");
  open.commit({ "a.js": "a\n" });
  open.git("push", "-qu", "origin", "open");
  const { id: entry, session } = await record(open, "Tokens rotate");
  team.land("open");
  work.git("fetch", "-q");
  await expectBoth(work, { session, entry }, "stranded");

  const done = await workAndFinalize(work.worktree("agent"), "oauth");
  await expectBoth(work, done, "committed");
  work.git("switch", "-qc", "pr");
  work.commit({ "pr.js": "pr\n" });
  work.git("cherry-pick", done.code);
  await expectBoth(work, done, "stranded");
});

test("an entry that has landed stays landed while a later one of its session is stranded", async () => {
  const team = new Team();
  const { work } = team;
  work.git("switch", "-qc", "feat");
  const early = await record(work, "Tokens rotate");
  work.write("a.js", "a\n");
  work.commitAll();
  work.git("push", "-qu", "origin", "feat");
  team.land("feat");
  work.git("fetch", "-q");
  const late = await record(work, "Cookies expire");
  await expectBoth(work, { session: late.session, entry: late.id }, "stranded");
  expect(await recalled(work, early.id)).toBe("landed");
});
