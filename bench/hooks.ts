import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Bench, PROJECT, printRow, type Trial } from "./harness.js";
import { cloneOf, type Size, sentence } from "./history.js";

const HOOKS = ["post-checkout", "pre-push"];

/** A clone with worktrees, each on a branch with some code and a session; every second session is finalized. */
function busyClone(bench: Bench, remote: string, size: Size, name: string, setUp?: (clone: string) => void): string {
  const clone = cloneOf(bench, remote, `${size.name}-${name}`, { plain: setUp !== undefined });
  for (let number = 0; number < size.worktrees; number++) {
    const worktree = `${clone}-${number}`;
    // Only memnyx's clone needs the files, but each gets the same branches for git to go through.
    bench.git(clone, "worktree", "add", "-q", ...(setUp ? ["--no-checkout"] : []), "-b", `agent-${number}`, worktree);
    if (setUp) continue;
    commitCode(bench, worktree);
    bench.run(bench.memnyx(worktree, "remember", sentence(`live ${number}`), "--kind", "decision"));
    if (number % 2 === 0) bench.run(bench.memnyx(worktree, "finalize"));
  }
  setUp?.(clone);
  return clone;
}

let serial = 0;

function commitCode(bench: Bench, cwd: string): void {
  const file = `new-${++serial}.ts`;
  bench.write(join(cwd, file), `export const serial = ${serial};\n`);
  bench.git(cwd, "add", file);
  bench.git(cwd, "commit", "-qm", `Add ${file}`);
}

function withBareNodeHooks(bench: Bench, clone: string): void {
  for (const hook of HOOKS)
    bench.write(join(clone, ".git/hooks", hook), `#!/bin/sh\n"${process.execPath}" -e 0\n`, 0o755);
}

function withEmptyHusky(bench: Bench, clone: string): void {
  bench.run({ cwd: clone, command: [process.execPath, join(PROJECT, "node_modules/husky/bin.js")] });
  for (const hook of HOOKS) bench.write(join(clone, ".husky", hook), "");
}

function findLefthook(): string | undefined {
  const modules = join(PROJECT, "test/tools/node_modules");
  const build = existsSync(modules) ? readdirSync(modules).find((name) => name.startsWith("lefthook-")) : undefined;
  return build && join(modules, build, "bin/lefthook");
}

function withEmptyLefthook(bench: Bench, clone: string, lefthook: string): void {
  chmodSync(lefthook, 0o755);
  bench.write(join(clone, "lefthook.yml"), HOOKS.map((hook) => `${hook}:\n  commands: {}\n`).join(""));
  bench.run({ cwd: clone, command: [lefthook, "install"] });
}

/** Hooks, `remember` and `status`, against the baselines that the targets name. */
export function benchHooks(bench: Bench, size: Size, remote: string): void {
  const ours = busyClone(bench, remote, size, "memnyx");
  const bareNode = busyClone(bench, remote, size, "node", (clone) => withBareNodeHooks(bench, clone));
  const husky = busyClone(bench, remote, size, "husky", (clone) => withEmptyHusky(bench, clone));
  const lefthook = findLefthook();
  const peer =
    lefthook && busyClone(bench, remote, size, "lefthook", (clone) => withEmptyLefthook(bench, clone, lefthook));
  const quietly = (cwd: string, ...args: string[]) => bench.git(cwd, "-c", "core.hooksPath=/dev/null", ...args);
  const git = (cwd: string, ...args: string[]): Trial => ({ cwd, command: ["git", ...args] });

  const checkOutFile = (cwd: string) => git(cwd, "checkout", "--", "docs/agent-sessions/README.md");
  bench.compare("File checkout / empty husky hook", checkOutFile(ours), checkOutFile(husky), 1.2);
  const underHusky = cloneOf(bench, remote, `${size.name}-under-husky`);
  withEmptyHusky(bench, underHusky);
  bench.run(bench.memnyx(underHusky, "init"));
  bench.compare("  the same, with memnyx under husky", checkOutFile(underHusky), checkOutFile(husky), 1.2);
  for (const cwd of [ours, husky, underHusky]) {
    quietly(cwd, "switch", "-qc", "rebased");
    commitCode(bench, cwd);
  }
  const rebase = (cwd: string) => git(cwd, "rebase", "-q", "--force-rebase", "main");
  bench.compare("Rebase / empty husky hook", rebase(ours), rebase(husky), 1.2);
  bench.compare("  the same, with memnyx under husky", rebase(underHusky), rebase(husky), 1.2);

  const newBranch = (cwd: string): Trial => {
    const trial = git(cwd, "switch", "-qc", "");
    return { ...trial, prepare: () => trial.command.splice(3, 1, `idea-${++serial}`) };
  };
  bench.compare(
    "git switch that opens a session / node hook",
    { ...newBranch(ours), expect: /opened session/ },
    newBranch(bareNode),
    1.4,
  );
  if (peer) bench.compare("  the same with an empty lefthook hook", newBranch(peer), newBranch(bareNode));

  const push = (cwd: string, prepare: () => void): Trial => ({ ...git(cwd, "push", "-q", "origin", "HEAD"), prepare });
  const pushCode = (cwd: string) => {
    quietly(cwd, "switch", "-qc", `code-${++serial}`, "main");
    return push(cwd, () => commitCode(bench, cwd));
  };
  bench.compare("git push, no new memory / node hook", pushCode(ours), pushCode(bareNode), 1.6);
  if (peer) bench.compare("  the same with an empty lefthook hook", pushCode(peer), pushCode(bareNode));
  else printRow("  lefthook is not installed: `npm run pretest` gets it");

  const pushSession = (cwd: string) =>
    push(cwd, () => {
      quietly(cwd, "switch", "-qc", `session-${++serial}`, "main");
      commitCode(bench, cwd);
      bench.run(bench.memnyx(cwd, "remember", sentence(`pushed ${serial}`), "--kind", "fact"));
      bench.run(bench.memnyx(cwd, "finalize"));
    });

  const remember = bench.memnyx(`${ours}-1`, "remember", "");
  const prepare = () => remember.command.splice(3, 1, sentence(`timed ${++serial}`));
  // The sentence cites a file. The citations suite has the row for an entry that cites nothing.
  bench.compare(
    "remember, naming a file / node -e 0",
    { ...remember, prepare, expect: /^Recorded/ },
    bench.bareNode,
    6,
  );
  const expect = new RegExp(`agent-${size.worktrees - 1}\\b`);
  bench.compare(
    `status, ${size.worktrees} worktrees / node -e 0`,
    { ...bench.memnyx(ours, "status"), expect },
    bench.bareNode,
    8,
  );
  // Last, because each of its runs leaves a session on its way.
  bench.compare("git push with a new session / node hook", pushSession(ours), pushSession(bareNode), 3, 11);
}
