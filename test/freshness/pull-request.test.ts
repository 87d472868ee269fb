import { expect, onTestFinished, test, vi } from "vitest";
import { confirm, finalize, fold, recall } from "../../src/index.js";
import { checkBothWays } from "../check/verdicts.js";
import { DIR, record } from "../support/team.js";
import {
  auditWarnings,
  change,
  landEntry,
  landWork,
  REFRESH,
  SERVER,
  statesOf,
  verdictOf,
  withServer,
} from "./cited-code.js";

async function flagged(work) {
  const { findings } = await checkBothWays(work);
  return findings.filter(({ rule }) => rule === "cited-code-changed");
}

test.each([false, true])(
  "finalize and check name the entry that a branch undermines (folded: %s)",
  async (isFolded) => {
    const team = withServer();
    const { work } = team;
    const { id } = await landEntry(team, "Renewal is tried three times", "src/server.py#refresh");
    await landEntry(team, "Clocks may lag", "src/server.py#GRACE_SECONDS");
    change(work, "= 5", "= 6");
    if (isFolded) await fold(work.env);
    work.git("push", "-q");
    work.git("switch", "-qc", "feat");
    change(work, "attempts=3", "attempts=1");

    const place = { path: "src/server.py", line: 6 };
    expect((await finalize(work.env, { outcome: "Fewer" })).citedCodeChanged).toMatchObject([
      { entry: id, state: "changed", ...place },
    ]);
    const message = `This branch changes src/server.py#refresh, which decision ${id} rests on: "Renewal is tried three times"`;
    expect(await flagged(work)).toMatchObject([
      { severity: "warning", message, hint: expect.stringContaining(`git memnyx confirm ${id}`), ...place },
    ]);
    const { stdout } = work.memnyx("check", "--format", "github", "--summary", "../summary.md");
    expect(stdout).toContain("::warning file=src/server.py,line=6,title=memnyx cited-code-changed::");
    expect(work.read("../summary.md")).toMatch(
      /This changes code that these decisions rest on\n\n- .*Renewal is tried three times/,
    );

    expect(work.memnyx("confirm", id).stdout).toBe(`Confirmed decision ${id}: Renewal is tried three times\n`);
    expect((await finalize(work.env)).citedCodeChanged).toEqual([]);
    expect(await flagged(work)).toEqual([]);
    expect((await checkBothWays(work)).revisited).toMatchObject([{ id, supersededBy: null }]);
  },
);

test("the summary has the text of a decision that the branch replaces", async () => {
  const team = withServer();
  const { work } = team;
  const { id } = await landEntry(team, "`GRACE_SECONDS` is 5", "src/server.py");
  work.git("switch", "-qc", "feat");
  change(work, "= 5", "= 30");
  await record(work, "Half a minute of grace", { supersedes: [id] });
  expect((await finalize(work.env)).citedCodeChanged).toEqual([]);
  expect(await flagged(work)).toEqual([]);
  work.memnyx("check", "--summary", "../summary.md");
  expect(work.read("../summary.md")).toMatch(
    /### This replaces\n\n- decision .* is 5<br>\*Now:\* Half a minute of grace/,
  );
  await expect(confirm(work.env, { ids: [id] })).rejects.toThrow(/was superseded by/);
});

test("a move is no change, and a later branch that edits the moved code is told", async () => {
  const team = withServer({
    "docs/adr/0001-port.md": "# Listen in one place\n\n## Decision\n\nOnly `serve` in src/server.py listens.\n",
  });
  const { work } = team;
  const { id } = await landEntry(team, "Renewal is tried three times", "src/server.py#refresh");
  await landWork(team, "split", async () => {
    work.commit({ "src/server.py": SERVER.replace(REFRESH, ""), "src/tokens.py": REFRESH });
    expect((await finalize(work.env, { outcome: "Split" })).citedCodeChanged).toEqual([]);
    expect(await flagged(work)).toEqual([]);
  });
  work.git("switch", "-qc", "feat");
  change(work, "attempts=3", "attempts=1", "src/tokens.py");
  const { citedCodeChanged } = await finalize(work.env, { outcome: "Fewer" });
  expect(citedCodeChanged).toMatchObject([{ entry: id, now: "src/tokens.py#refresh", path: "src/tokens.py", line: 3 }]);
  expect(await flagged(work)).toMatchObject([{ path: "src/tokens.py", line: 3 }]);
  change(work, "def serve", "def run");
  expect((await flagged(work))[1].message).toMatch(/^This branch removes src\/server.py#serve, .*Listen in one place/);
});

test.each(["this", "an earlier"])(
  "a confirmation renews the date and the baseline, and outlives its session's file after %s version's fold",
  async (version) => {
    const team = withServer({ "src/old.py": "print(1)\n" });
    const { work } = team;
    const { id } = await landEntry(team, "Renewal is retried", "src/server.py:5-6", "src/old.py");
    const later = work.envWith({ now: () => new Date("2040-01-01T12:00:00Z") });
    const { session, warnings } = await landWork(team, "feat", () => {
      work.git("rm", "-q", "src/old.py");
      work.write("src/server.py", `import os\n${SERVER.replace("=3", "=4")}`);
      work.commitAll();
      return confirm(later, { ids: [id, id] });
    });
    expect(warnings).toEqual([expect.stringContaining("src/old.py is gone")]);
    const { files } = await fold(work.env);
    // That version writes only the keys that it knows.
    for (const path of version === "this" ? [] : files.filter((one) => one.includes("/memory/"))) {
      work.edit(path, (text) => text.replaceAll(/ (confirms|code)=\S+/g, ""));
    }
    work.git("rm", "-rq", `${DIR}/${session}`);
    work.commitAll("Delete old sessions");
    work.git("push", "-q");
    expect((await recall(work.env)).entries).toMatchObject([{ id, date: "2040-01-01", stale: false }]);
    expect(await statesOf(work, id)).toEqual(["src/server.py:5-6 moved src/server.py:6-7"]);
    expect(await auditWarnings(work)).toEqual([]);
    change(work, "=4", "=9");
    expect((await verdictOf(work, id)).stale).toBe(true);
  },
);

test("recording a landed entry's words again confirms it, and a wrong id confirms nothing", async () => {
  const team = withServer();
  const { work } = team;
  const { id } = await landEntry(team, "`refresh` renews early", "src/server.py");
  change(work, "=3", "=4");
  await expect(confirm(work.env, { ids: [id, "0123456789"] })).rejects.toMatchObject({ code: "unknown-id" });
  await confirm(work.env, { ids: [id], dryRun: true });
  expect(work.git("status", "--porcelain")).toBe("");
  expect(await record(work, "`refresh` renews early")).toMatchObject({ id, duplicate: true, confirmed: true });
  expect((await recall(work.env)).entries).toMatchObject([{ id, stale: false }]);
});

test("words that have landed since the last entry was recorded are known as soon as they are fetched", async () => {
  // The files of a ref count for it only once they are a few seconds old.
  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => later.mockRestore());
  const team = withServer();
  const { work } = team;
  work.git("switch", "-qc", "feat");
  await record(work, "Something else");
  team.editOnRemote("main", `${DIR}/MEMORY.md`, () => "## Decisions\n\n- Keys rotate daily\n");
  work.git("fetch", "-q");
  expect(await record(work, "Keys rotate daily")).toMatchObject({ duplicate: true, confirmed: true });
});

test("ten branches that confirm one entry merge cleanly, and each counts only once it has landed", async () => {
  const team = withServer();
  const { work } = team;
  const { id } = await landEntry(team, "Renewal is retried", "src/server.py#refresh");
  change(work, "=3", "=4");
  const branches = Array.from({ length: 10 }, (_, number) => `confirm-${number}`);
  for (const branch of branches) {
    work.git("switch", "-qc", branch, "main");
    await confirm(work.env, { ids: [id] });
    await finalize(work.env);
  }
  work.git("switch", "-q", "main");
  expect((await verdictOf(work, id)).stale).toBe(true);
  for (const branch of branches) work.git("merge", "-q", "--no-edit", branch);
  work.git("push", "-q");
  await fold(work.env);
  expect((await recall(work.env)).entries).toMatchObject([{ id, stale: false }]);
});
