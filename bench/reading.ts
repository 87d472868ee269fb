import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Bench, printRow, type Trial } from "./harness.js";
import { addFiles, cloneOf, type Size, sentence, sourceFile } from "./history.js";

const TARGET_RATIO = 6;
const TARGET_MB = 200;
const SLOW_RUNS = 3;
const MANY_FILES = 50_000;

/** `brief` and `recall` against a bare Node start, on a work branch, while every second worktree has an open session. */
export function benchReading(bench: Bench, size: Size, remote: string): void {
  const clone = cloneOf(bench, remote, `reading-${size.name}`);
  addWorktrees(bench, clone, size.worktrees);
  beginWork(bench, clone);
  benchWarm(bench, clone, "warm");
  benchSlow(bench, clone);

  const wide = cloneOf(bench, remote, `many-files-${size.name}`);
  addWorktrees(bench, wide, 2);
  addFiles(bench, wide, MANY_FILES);
  beginWork(bench, wide);
  benchWarm(bench, wide, "50,000 files");
}

function addWorktrees(bench: Bench, clone: string, worktrees: number): void {
  for (let number = 1; number < worktrees; number++) {
    const worktree = `${clone}-${number}`;
    bench.git(clone, "worktree", "add", "-q", "-b", `other-${number}`, worktree);
    if (number % 2 === 1)
      bench.run(bench.memnyx(worktree, "remember", sentence(`other ${number}`), "--kind", "pitfall"));
  }
}

function beginWork(bench: Bench, clone: string): void {
  bench.git(clone, "switch", "-q", "-c", "reading");
  bench.write(join(clone, sourceFile(7)), "export const committed = true;\n");
  bench.git(clone, "commit", "-q", "-am", "Change one file");
  bench.write(join(clone, sourceFile(8)), "export const committed = false;\n");
  bench.run(bench.memnyx(clone, "start", "Retry the webhook after a timeout"));
}

function briefIn(bench: Bench, clone: string): Trial {
  return { ...bench.memnyx(clone, "brief"), expect: /## Relevant to this work[\s\S]*unmerged/ };
}

function benchWarm(bench: Bench, clone: string, label: string): void {
  const recall = (...args: string[]): Trial => ({ ...bench.memnyx(clone, "recall", ...args), expect: /landed/ });
  const warm: [string, Trial][] = [
    ["brief", briefIn(bench, clone)],
    ["recall WORDS", recall("webhook retry timeout")],
    ["recall WORDS, one misspelt", recall("webhook migraiton")],
    ["recall --diff", recall("--diff")],
  ];
  let peakMb = 0;
  for (const [name, trial] of warm) {
    const measured = bench.compare(`${name}, ${label} / node -e 0`, trial, bench.bareNode, TARGET_RATIO);
    peakMb = Math.max(peakMb, measured.peakMb ?? 0);
  }
  const verdict = `${peakMb < TARGET_MB ? "meets" : "MISSES"} ${TARGET_MB} MB`;
  if (peakMb > 0) printRow("peak memory of those", `${peakMb} MB`, verdict);
}

function benchSlow(bench: Bench, clone: string): void {
  const brief = briefIn(bench, clone);
  let recorded = 0;
  const record = () => bench.run(bench.memnyx(clone, "remember", sentence(`new ${recorded++}`)));
  const clearCache = () => rmSync(join(clone, ".git/memnyx/cache"), { recursive: true, force: true });
  bench.compare("brief after a new entry / node -e 0", { ...brief, prepare: record }, bench.bareNode);
  bench.compare(
    "brief with no cache / node -e 0",
    { ...brief, prepare: clearCache },
    bench.bareNode,
    undefined,
    SLOW_RUNS,
  );
  bench.git(clone, "switch", "-q", "--discard-changes", "main");
  for (const [command, expect] of [
    ["fold", /^Nothing to fold/],
    ["audit", /warning|Nothing|No /],
  ] as const) {
    bench.compare(
      `${command} / node -e 0`,
      { ...bench.memnyx(clone, command), expect },
      bench.bareNode,
      undefined,
      SLOW_RUNS,
    );
  }
}
