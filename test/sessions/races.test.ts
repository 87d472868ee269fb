import { join } from "node:path";
import { expect, test } from "vitest";
import { checkpoint, finalize, fold, status } from "../../src/index.js";
import { CLI, PACKAGE } from "../support/sandbox.js";
import { record, Team } from "../support/team.js";

const WRITER = `
const { createEnv, remember } = require(${JSON.stringify(join(PACKAGE, "dist/index.cjs"))});
(async () => {
  for (let n = 0; n < 20; n++) console.log((await remember(createEnv(), { text: "Writer " + process.argv[1] + " entry " + n })).id);
})();`;

test("ten writers, one of them killed: every acknowledged entry once, no torn file, no lasting lock", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  const writers = Array.from({ length: 10 }, (_, number) =>
    work.start(process.execPath, ["-e", WRITER, String(number)]),
  );
  writers[0].child.stdout.once("data", () => setTimeout(() => writers[0].child.kill("SIGKILL"), 5));
  const results = await Promise.all(writers.map(({ done }) => done));
  expect(results.slice(1).map(({ status, stderr }) => [status, stderr])).toEqual(Array(9).fill([0, ""]));

  const { path } = await record(work, "Afterwards");
  const acknowledged = results.flatMap(({ stdout }) => stdout.split("\n").filter(Boolean));
  const stored = work.read(path).match(/(?<=memnyx id=)\w+/g);
  expect(new Set(stored).size).toBe(stored.length);
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
  expect(work.git("status", "--porcelain", "-uall")).toBe(`?? ${path}`);
  expect(work.has(".git/memnyx/lock")).toBe(false);
});

test("status beside git add and git commit takes no lock of git's", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  await record(work, "Anything");
  const committer = work.start("sh", [
    "-ec",
    'for n in $(seq 40); do echo $n > file; git add file; git commit -qm "Change $n"; done',
  ]);
  while (committer.child.exitCode === null) {
    expect((await work.start(process.execPath, [CLI, "status"]).done).status).toBe(0);
  }
  expect(await committer.done).toMatchObject({ status: 0, stderr: "" });

  // A reader that needed the index's lock would fail here.
  work.write(".git/index.lock", "");
  expect((await status(work.env)).sessions).toMatchObject([{ delivery: "uncommitted" }]);
});

test("a hook's inherited GIT_DIR and index do not aim a command at the wrong worktree", async () => {
  const { work } = new Team();
  const agent = work.worktree("agent");
  const variables = { GIT_DIR: work.file(".git"), GIT_INDEX_FILE: work.file(".git/index") };
  await record(agent, "Anything");
  expect(agent.run(process.execPath, [CLI, "finalize"], { variables }).status).toBe(0);
  expect([work.git("status", "--porcelain"), agent.git("status", "--porcelain")]).toEqual(["", ""]);
  expect(agent.git("rev-list", "--count", "main..agent")).toBe("1");
});

test.each(["loose", "packed"])(
  "calls in one process run in turn, and see each other's commits (%s refs)",
  async (refs) => {
    const { work } = new Team();
    work.git("switch", "-qc", "feat");
    await record(work, "First");
    if (refs === "packed") work.git("pack-refs", "--all");
    // Calls from two folders share only the lock, as those of two processes do.
    const elsewhere = work.envWith({ cwd: work.file("docs") });
    await Promise.all([
      checkpoint(work.env, { commit: true, tests: "Green" }),
      checkpoint(elsewhere, { commit: true, next: "Go on" }),
    ]);
    const [, ...finalized] = await Promise.all([
      record(work, "See https://acme.io/second"),
      finalize(work.env),
      finalize(work.env),
    ]);
    expect(finalized).toMatchObject([
      { commit: expect.any(String), entries: 2 },
      { commit: null, delivery: "committed" },
    ]);
    const folds = await Promise.all([fold(work.env), fold(elsewhere)]);
    expect(folds.map(({ promoted }) => promoted).sort()).toEqual([0, 2]);
    expect(work.git("rev-list", "--count", "main..")).toBe("4");
    expect(work.git("status", "--porcelain")).toBe("");
  },
);
