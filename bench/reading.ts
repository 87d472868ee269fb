import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Bench, type Measurement, printRow, type Trial } from "./harness.js";
import { addFiles, cloneOf, HUGE, landedSession, type Size, sentence, sourceFile } from "./history.js";

const SLOW_RUNS = 3;
const PULLS = 7;
const MANY_FILES = 50_000;

/** In times `node -e 0`, and megabytes. */
function targetsAt(size: Size) {
  return size === HUGE
    ? { warm: 15, afterPull: 30, cold: 400, why: 30, audit: 500, megabytes: 500 }
    : { warm: 4.5, afterPull: 10, cold: 45, why: 10, audit: 50, megabytes: 200 };
}
/** For the rows that have no target of their own. */
const EARLIER_TARGET = 6;

/** The readers against a bare Node start, on a work branch, while every second worktree has an open session. */
export function benchReading(bench: Bench, size: Size, remote: string): void {
  const targets = targetsAt(size);
  const clone = cloneOf(bench, remote, `reading-${size.name}`);
  addWorktrees(bench, clone, size.worktrees);
  beginWork(bench, clone);
  const measured = [
    ...benchWarm(bench, clone, "warm", targets.warm, Math.max(targets.warm, EARLIER_TARGET)),
    ...benchSlow(bench, clone, size),
  ];
  const peakMb = Math.max(...measured.map((one) => one.peakMb ?? 0));
  const verdict = `${peakMb <= targets.megabytes ? "meets" : "MISSES"} ${targets.megabytes} MB`;
  if (peakMb > 0) printRow("peak memory of those", `${peakMb} MB`, verdict);
  if (size === HUGE) return;

  const wide = cloneOf(bench, remote, `many-files-${size.name}`);
  addWorktrees(bench, wide, 2);
  addFiles(bench, wide, MANY_FILES);
  beginWork(bench, wide);
  benchWarm(bench, wide, "50,000 files", EARLIER_TARGET, EARLIER_TARGET);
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

function benchWarm(bench: Bench, clone: string, label: string, target: number, otherTarget: number): Measurement[] {
  const recall = (...args: string[]): Trial => ({ ...bench.memnyx(clone, "recall", ...args), expect: /landed/ });
  const warm: [string, Trial, number][] = [
    ["brief", briefIn(bench, clone), target],
    ["recall WORDS", recall("webhook retry timeout"), target],
    ["recall WORDS, one misspelt", recall("webhook migraiton"), otherTarget],
    ["recall --diff", recall("--diff"), otherTarget],
  ];
  return warm.map(([name, trial, most]) => bench.compare(`${name}, ${label} / node -e 0`, trial, bench.bareNode, most));
}

function benchSlow(bench: Bench, clone: string, size: Size): Measurement[] {
  const targets = targetsAt(size);
  const row = (name: string, trial: Trial, target?: number, runs = SLOW_RUNS) =>
    bench.compare(`${name} / node -e 0`, trial, bench.bareNode, target, runs);
  const clearCache = () => rmSync(join(clone, ".git/memnyx/cache"), { recursive: true, force: true });
  const slowRuns = size === HUGE ? 1 : SLOW_RUNS;
  const why = { ...bench.memnyx(clone, "why", sourceFile(0)), expect: /Goal: / };
  let files = 100;
  const whyOfAnother = { ...why, command: [...why.command] };
  const askAboutAnother = () => whyOfAnother.command.splice(-1, 1, sourceFile(files++));
  const audit = { ...bench.memnyx(clone, "audit"), expect: /warning|Nothing|No / };
  const brief = briefIn(bench, clone);
  return [
    row("why PATH", why, targets.why, PULLS),
    row("why PATH, the first time for that path", { ...whyOfAnother, prepare: askAboutAnother }),
    row("audit", audit, targets.audit, slowRuns),
    row(
      "brief after a pull that brings a fold",
      { ...brief, prepare: puller(bench, clone, size) },
      targets.afterPull,
      PULLS,
    ),
    row("brief with no cache", { ...brief, prepare: clearCache }, targets.cold, slowRuns),
  ];
}

/** Each call lands and folds one more session in another clone, and merges that into this one. */
function puller(bench: Bench, clone: string, size: Size): () => void {
  const forge = cloneOf(bench, bench.git(clone, "remote", "get-url", "origin"), `forge-${size.name}`, { plain: true });
  bench.git(clone, "remote", "set-url", "origin", forge);
  let landed = size.sessions;
  return () => {
    const { path, text } = landedSession(landed++, undefined, size);
    bench.write(join(forge, path), text);
    bench.git(forge, "add", path);
    bench.git(forge, "commit", "-qm", "Land one more session");
    bench.run({ ...bench.memnyx(forge, "fold"), expect: /^Folded 1 session/ });
    bench.git(clone, "pull", "-q", "--no-rebase", "--no-edit", "origin", "main");
  };
}
