import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { finalize, fold, rescue, status } from "../../src/index.js";
import { CLI } from "../support/sandbox.js";
import { snapshotOf } from "../support/snapshot.js";
import { DIR, record, Team, workAndFinalize } from "../support/team.js";

const withFault = (folder, variables, args) =>
  folder.run(process.execPath, ["--require", join(import.meta.dirname, "inject.cjs"), CLI, ...args], { variables });

const occurrences = (folder, words, path = DIR) =>
  folder.tryGit("grep", words, "HEAD", "--", path).stdout.split("\n").length - 1;

const OPERATIONS = {
  remember: {
    args: ["remember", "Interrupted", "--kind", "decision"],
    async prepare({ work }) {
      work.git("switch", "-qc", "feat");
      await record(work, "Acknowledged");
    },
    async recover(work) {
      await record(work, "Interrupted");
      await finalize(work.env);
      expect([occurrences(work, "Acknowledged"), occurrences(work, "Interrupted")]).toEqual([1, 1]);
    },
  },
  "the first remember": {
    args: ["remember", "Interrupted", "--kind", "decision"],
    prepare: ({ work }) => work.git("switch", "-qc", "feat"),
    async recover(work) {
      await record(work, "Interrupted");
      await finalize(work.env);
      expect(occurrences(work, "Interrupted")).toBe(1);
    },
  },
  finalize: {
    args: ["finalize"],
    async prepare({ work }) {
      work.git("switch", "-qc", "feat");
      work.commit({ "a.js": "a\n" });
      await record(work, "Acknowledged");
    },
    async recover(work) {
      expect((await finalize(work.env)).delivery).toBe("committed");
      expect([
        occurrences(work, "Acknowledged"),
        occurrences(work, "^state: finalized"),
        occurrences(work, "^work:"),
      ]).toEqual([1, 1, 1]);
    },
  },
  fold: {
    args: ["fold"],
    async prepare({ work }) {
      work.git("switch", "-qc", "feat");
      await workAndFinalize(work, "login");
      work.git("switch", "-q", "main");
      work.git("merge", "-q", "feat");
    },
    async recover(work) {
      await fold(work.env);
      expect([
        occurrences(work, "about login", `${DIR}/MEMORY.md`),
        occurrences(work, "Finalized", `${DIR}/memory`),
      ]).toEqual([1, 1]);
    },
  },
  rescue: {
    args: ["rescue"],
    async prepare({ work }) {
      work.git("switch", "-qc", "feat");
      const { code } = await workAndFinalize(work, "login");
      work.git("switch", "-qc", "pr", "main");
      work.commit({ "pr.js": "pr\n" });
      work.git("cherry-pick", code);
    },
    async recover(work) {
      await rescue(work.env);
      expect(occurrences(work, "about login")).toBe(1);
    },
  },
};

describe.each(["kill", "ENOSPC", "EACCES"])("after a fault (%s) at each write step", (FAULT) => {
  test.each(Object.keys(OPERATIONS))("of %s, the next command recovers by itself", async (name) => {
    const { args, prepare, recover } = OPERATIONS[name];
    const team = new Team();
    await prepare(team);
    let step = 1;
    for (; ; step++) {
      const work = team.sandbox.folder(`copy-${step}`);
      cpSync(team.work.path, work.path, { recursive: true });
      const { stderr, status: exitCode } = withFault(work, { FAULT, FAULT_AT: String(step) }, args);
      if (!stderr.includes("fault injected")) break;
      if (FAULT !== "kill" && exitCode !== 0) expect(stderr).toMatch(/Free some disk space|writable|read-only/);

      await recover(work);
      expect(work.git("status", "--porcelain", "-uall"), `step ${step}`).toBe("");
      const { sessions, warnings } = await status(work.env);
      expect([...warnings, ...sessions.filter(({ delivery }) => delivery !== "committed")], `step ${step}`).toEqual([]);
    }
    expect(step).toBeGreaterThan(3);
  });
});

test("where .git is read-only the work tree is written, and a later command makes the second copy and the commit", async () => {
  const { work, sandbox } = new Team();
  work.git("switch", "-qc", "feat");
  await record(work, "Before the sandbox");
  const before = snapshotOf(sandbox.folder("work/.git"));
  for (const args of [["remember", "In the sandbox"], ["checkpoint"], ["finalize"]]) {
    expect(withFault(work, { FAULT: "EROFS" }, args)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("no second copy yet"),
    });
  }
  expect(withFault(work, { FAULT: "EROFS" }, ["status"]).stdout).toMatch(/^uncommitted.*finalized +2 entries/);
  expect(snapshotOf(sandbox.folder("work/.git"))).toEqual(before);
  expect(await finalize(work.env)).toMatchObject({ entries: 2, delivery: "committed" });
});

test("where .git is read-only, confirming an entry by saying it again warns of that too", async () => {
  const { work } = new Team();
  work.commit({ [`${DIR}/MEMORY.md`]: "## Decisions\n\n- Keys rotate daily\n" });
  work.git("push", "-q");
  work.git("switch", "-qc", "feat");
  const { stdout } = withFault(work, { FAULT: "EROFS" }, [
    "--json",
    "remember",
    "Keys rotate daily",
    "--kind",
    "decision",
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    confirmed: true,
    warnings: [expect.stringContaining("no second copy yet")],
  });
});
