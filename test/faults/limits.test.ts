import fc from "fast-check";
import { expect, test } from "vitest";
import { terminalProgress } from "../../src/cli/terminal/progress.js";
import { parseRefUpdates } from "../../src/git/push.js";
import { brief, fold, mergeFile, recall } from "../../src/index.js";
import { sessionOf } from "../model/folding.js";
import { DIR, record, Team, workAndFinalize } from "../support/team.js";

const nested = (levels) => Array.from({ length: levels }, (_, level) => `${"  ".repeat(level)}- item`).join("\n");

test("an entry that is too long or too deep is refused, and the session goes on", async () => {
  const { work } = new Team();
  const { path } = await record(work, nested(30));
  const before = work.read(path);
  for (const [text, limit] of [
    ["x".repeat(20_001), "20000 characters"],
    [nested(60), "40 levels"],
    [`${"> ".repeat(200)}x`, "40 levels"],
  ]) {
    await expect(record(work, text)).rejects.toMatchObject({
      code: "too-large",
      message: expect.stringContaining(limit),
    });
  }
  expect(work.read(path)).toBe(before);
  expect((await record(work, "Afterwards")).path).toBe(path);
});

test("a session file over 16 MB is refused and left as it is, and readers go on with the journal's copy", async () => {
  const { work } = new Team();
  const { path } = await record(work, "Small entry");
  const huge = work.read(path) + "filler\n".repeat(2_500_000);
  work.write(path, huge);
  await expect(record(work, "More")).rejects.toMatchObject({
    code: "too-large",
    message: expect.stringContaining("16 MB"),
  });
  expect(await recall(work.env, { query: "small" })).toMatchObject({
    total: 1,
    warnings: [expect.stringContaining("16 MB")],
  });
  expect(work.read(path) === huge).toBe(true);
});

test("whatever a pre-push hook is given, only whole updates are read from it", () => {
  const commit = "a".repeat(40);
  const line = `refs/heads/feat ${commit} refs/heads/review ${"0".repeat(40)}`;
  const noise = fc.string({
    unit: fc.constantFrom(
      "refs/heads/x",
      "HEAD",
      "(delete)",
      " ",
      " ",
      "\n",
      "\r\n",
      "\0",
      "é",
      commit,
      "0".repeat(40),
    ),
  });
  const property = fc.property(noise, noise, (before, after) => {
    const updates = parseRefUpdates(`${before}\n${line}\n${after}`, { branch: "feat", operation: undefined });
    expect(updates).toContainEqual({
      commit,
      source: "feat",
      remoteRef: "refs/heads/review",
      branch: "review",
      remoteCommit: undefined,
    });
    for (const update of updates) expect(update.commit).toBe(commit);
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

test("long work reports its progress, which a terminal shows only after half a second and then clears", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  await workAndFinalize(work, "login");
  const reports = [];
  const env = work.envWith({ progress: (...report) => reports.push(report.join(" ")) });
  await fold(env);
  await brief(env);
  expect(reports).toEqual(
    expect.arrayContaining([
      "reading sessions 0 1",
      "reading sessions 1 1",
      expect.stringMatching(/^indexing memory 0 /),
    ]),
  );

  const written = [];
  const times = [100, 600, 650, 800, 900];
  const progress = terminalProgress(
    (text) => written.push(text),
    () => times.shift(),
  );
  for (const done of [0, 1, 2, 3, 4]) progress("reading", done, 4);
  expect(written).toEqual(["memnyx: reading 1/4", "memnyx: reading 3/4", ""].map((text) => `\r\u001B[K${text}`));
});

const MB = 1024 * 1024;
const comment = (bytes) => `\n<!-- ${"x ".repeat(bytes / 2)} -->\n`;

test("a session that nears 16 MB takes no more entries", async () => {
  const { work } = new Team();
  const { path } = await record(work, "Small entry");
  work.edit(path, (text) => text + comment(14 * MB));
  await expect(record(work, "More")).rejects.toMatchObject({
    code: "too-large",
    hint: expect.stringContaining("finalize"),
  });
  expect(work.read(path).includes("- More")).toBe(false);
});

test("a private file does not grow past 16 MB", async () => {
  const { work } = new Team();
  const { session } = await record(work, "Small entry", { private: true });
  work.edit(`.git/memnyx/private/${session}.md`, (text) => text + comment(16 * MB - 1_000));
  await expect(record(work, "x".repeat(2_000), { private: true })).rejects.toMatchObject({ code: "too-large" });
});

test("a session that would take a shared file past 16 MB waits, and the others are folded", async () => {
  const { work } = new Team();
  const [waiting, other] = [sessionOf(0, [{ text: "Waits" }]), sessionOf(1, [{ text: "Goes" }])];
  const log = `${DIR}/memory/2025-01-01.md`;
  work.commit({ [log]: comment(16 * MB - 20), [waiting.path]: waiting.text, [other.path]: other.text });
  expect(await fold(work.env)).toMatchObject({
    sessions: [other.id],
    warnings: [expect.stringContaining(`${log} larger than 16 MB`)],
  });
});

test("a merge that grows past 16 MB stops, and keeps both sides", async () => {
  const { work } = new Team();
  work.write("base.md", "# Notes\n");
  for (const side of ["ours", "theirs"])
    work.write(`${side}.md`, `# Notes\n\n## ${side}\n\n${side[0].repeat(9 * MB)}\n`);
  const merged = await mergeFile(work.env, { base: "base.md", ours: "ours.md", theirs: "theirs.md" });
  expect(merged).toMatchObject({ clean: false, notices: [expect.stringContaining("16 MB")] });
  expect(work.read("ours.md").match(/^## .*/gm)).toEqual(["## ours", "## theirs"]);
});
