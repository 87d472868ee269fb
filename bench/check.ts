import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { NOTES_REF, noteLine } from "../src/model/session/note.js";
import { addEntries } from "../src/model/session/session-edits.js";
import type { Bench, Trial } from "./harness.js";
import { cloneOf, landedSession, type Size, sentence } from "./history.js";

const COMMITS = 200;
/** The session is committed this often along the way, each time with one more entry. */
const CHECKPOINT_EVERY = 10;
/** How far the default branch has moved on since the pull request left it. */
const BEHIND = 500;
const TARGET = 10;

/** `check` on a long pull request as CI clones it, with a note on every commit of the repository. */
export function benchCheck(bench: Bench, size: Size, remote: string): void {
  const clone = cloneOf(bench, remote, `${size.name}-check`, { plain: true });
  importPullRequest(bench, clone, size);
  bench.git(clone, "switch", "-q", "--detach", "origin/main");
  bench.git(clone, "merge", "-q", "--no-ff", "-m", "Test merge", "pull");

  const variables = {
    GITHUB_ACTIONS: "true",
    GITHUB_BASE_REF: "main",
    GITHUB_HEAD_REF: "pull",
    GITHUB_REF: "refs/pull/1/merge",
    GITHUB_SHA: bench.git(clone, "rev-parse", "HEAD"),
    GITHUB_STEP_SUMMARY: join(bench.root, "summary.md"),
  };
  const expect = new RegExp(`Passed: checked ${COMMITS} commits with 1 session`);
  const check: Trial = { ...bench.memnyx(clone, "check"), variables, expect };
  bench.compare(`check, ${COMMITS} commits / node -e 0`, check, bench.bareNode, TARGET);

  const noPrograms = join(bench.root, "no-programs");
  mkdirSync(noPrograms, { recursive: true });
  const withoutGit = { ...check, variables: { ...variables, PATH: noPrograms } };
  bench.compare("check with no git on PATH / node -e 0", withoutGit, bench.bareNode, undefined, 3);
}

function importPullRequest(bench: Bench, clone: string, size: Size): void {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const committer = `committer Bench <bench@example.invalid> ${Math.floor(Date.now() / 1000)} +0000\n`;
  let session = landedSession(size.sessions);
  const commits = Array.from({ length: COMMITS }, (_, number) => {
    // Files of its own, so that the test merge is clean.
    const files = new Map([[`src/pull/part${number % 40}.ts`, `export const step = ${number};\n`]]);
    if (number % CHECKPOINT_EVERY === CHECKPOINT_EVERY - 1) {
      const entry = { id: `step${number}`, kind: "decision", text: sentence(`pull ${number}`) } as const;
      session = addEntries(session, [{ ...entry, evidence: [], supersedes: [], buildsOn: [] }]);
      files.set(session.path, session.text);
    }
    const from = number === 0 ? `from ${bench.git(clone, "rev-parse", `origin/main~${BEHIND}`)}\n` : "";
    const changes = [...files].map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`);
    return `commit refs/heads/pull\n${committer}${data(`Step ${number}`)}${from}${changes.join("")}`;
  });
  const fastImport = { cwd: clone, command: ["git", "fast-import", "--quiet"] };
  bench.run(fastImport, commits.join(""));

  const noteEach = (range: string, line: string) =>
    bench
      .git(clone, "rev-list", range)
      .split("\n")
      .map((commit) => `N inline ${commit}\n${data(line)}`);
  const notes = [
    ...noteEach("origin/main", noteLine(landedSession(0))),
    ...noteEach("origin/main..pull", noteLine(session)),
  ];
  bench.run(fastImport, `commit ${NOTES_REF}\n${committer}${data("Notes")}${notes.join("")}`);
}
