import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";

// Plays memnyx's main story in a scratch repository with its own HOME. Every line that it shows really runs.

const root = realpathSync(mkdtempSync(join(tmpdir(), "memnyx-demo-")));
const env = {
  HOME: root,
  PATH: [join(root, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
  GIT_CONFIG_NOSYSTEM: "1",
  MEMNYX_CLI: resolve(import.meta.dirname, "../dist/cli.cjs"),
};

function shell(folder: string, command: string, expectedStatus = 0): string {
  const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1; ${command}`], {
    cwd: join(root, folder),
    env,
    encoding: "utf8",
  });
  if (status !== expectedStatus) throw new Error(`\`${command}\` exited with ${status}:\n${stdout}`);
  return stdout.replaceAll(root, "…");
}

function show(folder: string, command: string, expectedStatus = 0): void {
  console.log(`${folder} $ ${command}`);
  process.stdout.write(shell(folder, command, expectedStatus).replaceAll(/^(?=.)/gm, "    "));
}

function chapter(title: string): void {
  console.log(`\n== ${title}\n`);
}

function commitCode(folder: string, name: string): void {
  show(folder, `echo '// ${name}' > ${name}.js && git add ${name}.js && git commit -qm 'Add ${name}'`);
}

function squash(branch: string): string {
  return `git merge -q --squash origin/${branch} >/dev/null 2>&1 && git commit -qm 'Land ${branch}'`;
}

function prepare(): void {
  mkdirSync(join(root, "bin"));
  writeFileSync(join(root, "bin/memnyx"), '#!/bin/sh\nexec node "$MEMNYX_CLI" "$@"\n', { mode: 0o755 });
  writeFileSync(
    join(root, ".gitconfig"),
    "[user]\nname = Demo\nemail = demo@example.invalid\n[init]\ndefaultBranch = main\n",
  );
  shell(".", "git init -q --bare remote.git && git clone -q remote.git app");
  // The remote is a folder, so there is no pull request to ask gh about.
  shell(
    "app",
    "echo 'gh: { enabled: false }' > .memnyxrc && git add -A && git commit -qm Start && git push -q origin main",
  );
}

function play(): void {
  chapter("Set up");
  show("app", "memnyx init");
  show("app", "git add -A && git commit -qm 'Set up memnyx' && git push -q");
  shell(".", "git clone -q remote.git forge");

  chapter("A hook opens a session, and its memory rides the pull request");
  show("app", "git switch -qc feat && git status --short");
  commitCode("app", "login");
  show(
    "app",
    "git memnyx remember 'Tokens live in an HttpOnly cookie' --kind decision --why 'Scripts can read localStorage'",
  );
  show("app", "git memnyx finalize --outcome 'Login works'");
  show("app", "git push -qu origin feat");
  show("forge", `git fetch -q && ${squash("feat")} && git push -q`);
  show("app", "git switch -q main && git pull -q && git memnyx status --all");
  show(
    "app",
    "git memnyx fold && git push -q && grep -A1 Tokens docs/agent-sessions/MEMORY.md && cat docs/agent-sessions/memory/*",
  );

  chapter("An entry cites code and names an error, and an agent is reminded of it when a command fails");
  show("app", "git switch -qc grace && echo 'export const GRACE_SECONDS = 5;' > auth.ts && git add auth.ts");
  show("app", "git memnyx remember 'The grace is 5 seconds' --kind fact --evidence auth.ts#GRACE_SECONDS");
  show("app", "git memnyx remember 'A refresh token works only once' --kind pitfall --when invalid_grant");
  shell("app", "git commit -qm 'Add a grace' && git memnyx finalize");
  shell("app", "git switch -q main && git merge -q grace && git push -q");
  const failure = {
    session_id: "demo",
    hook_event_name: "PostToolUseFailure",
    tool_name: "Bash",
    tool_input: { command: "npm test" },
    error: "Error: invalid_grant",
  };
  show("app", `echo '${JSON.stringify(failure)}' | git memnyx hook agent-tool claude`);

  chapter("A pull request changes the cited code, and the check names the entry");
  show("app", "git switch -qc longer && echo 'export const GRACE_SECONDS = 30;' > auth.ts && git commit -qam Longer");
  show("app", "git memnyx check && git switch -q main");

  chapter("Only an agent's code is cherry-picked to the pull request's branch: the push brings its memory");
  show("app", "git worktree add -q -b agent ../agent");
  commitCode("agent", "oauth");
  show("agent", "git memnyx remember 'The provider rotates refresh tokens' --kind pitfall && git memnyx finalize");
  show("app", "git switch -qc pr && git cherry-pick agent~1 >/dev/null");
  show("app", "git push -q origin pr", 1);
  show("app", "git push -q origin pr && git memnyx status");

  chapter("A worktree is force-removed before its session is finalized");
  show("app", "git worktree add -q -b doomed ../doomed main");
  show("doomed", "git memnyx remember 'The staging database has no replica' --kind fact");
  show("app", "git worktree remove --force ../doomed && git branch -qD doomed");
  show("app", "git memnyx status", 1);
  show("app", "git memnyx rescue");

  chapter("Ten parallel branches squash in any order, on a clone with no memnyx");
  const order = [7, 2, 9, 0, 4, 1, 8, 5, 3, 6];
  for (const number of order.toSorted()) {
    shell(
      "app",
      `git switch -qc task-${number} main && git memnyx remember 'Lesson ${number}' --kind fact && git memnyx finalize`,
    );
  }
  show("app", "git push -q origin 'refs/heads/task-*'");
  show(
    "forge",
    `git pull -q && for n in ${order.join(" ")}; do ${squash("task-$n").replaceAll("'", '"')} || exit; done && git push -q`,
  );
  show("app", "git switch -q main && git pull -q && git memnyx fold");
}

try {
  prepare();
  play();
} finally {
  rmSync(root, { recursive: true, force: true });
}
