import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { init as initAll, syncNotes, uninstall } from "../../src/index.js";
import { withInclude } from "../../src/setup/ci/gitlab-include.js";
import { completeSession } from "../check/branches.js";
import { gitHubRun, gitLabRun, pushRun } from "../check/forges.js";
import { evaluated, runGitHubJob, WORKFLOW } from "../support/github-job.js";
import { PACKAGE, PROJECT, Sandbox } from "../support/sandbox.js";
import { DIR, sessionPath, Team } from "../support/team.js";

const HOSTILE_BRANCH = 'x$(id>pwned)";`id`';
const init = (env, options) => initAll(env, { agents: ["none"], ...options });
const releasedPipeline = (ci) => readFileSync(`${PROJECT}/test/fixtures/pipelines/${ci}.yml`, "utf8");
const has = (program) => spawnSync(program, ["--version"]).status === 0;

/** A team whose default branch has the pipeline. The hooks are left out: CI has none. */
async function withPipeline(ci, { prepare = () => ({}), ...options } = {}) {
  const team = new Team(options);
  team.sandbox.variables.TMPDIR = team.sandbox.folder("tmp").path;
  await init(team.work.env, { ci, ...prepare(team) });
  team.sandbox.variables.MEMNYX = "0";
  team.work.commitAll("Add the pipeline");
  team.work.git("push", "-q");
  return team;
}

function runGitLabJob(clone, name, variables) {
  const { script } = parse(clone.read(".gitlab/memnyx.yml"))[name];
  return clone.run("bash", ["-eo", "pipefail", "-c", script.join("\n")], { variables });
}

async function landSession(team, topic) {
  team.work.git("fetch", "-q");
  team.work.git("switch", "-qc", topic, `origin/${team.main}`);
  const done = await completeSession(team.work, topic);
  team.work.git("push", "-q", "origin", topic);
  team.land(topic);
  return { ...done, squash: team.remote.git("rev-parse", team.main) };
}

/** Sets the day for the jobs and for every new commit. Its time is on the day before, in the committer's own zone. */
function setDay({ sandbox }, day) {
  sandbox.program("date", `echo ${day}`);
  sandbox.variables.GIT_COMMITTER_DATE = `${Date.parse(`${day}T01:00:00Z`) / 1000} -0800`;
}

const protect = (team) => team.remote.script("hooks/update", `[ "$1" != refs/heads/${team.main} ]`);

/** The package as `npm pack` would hand it over, in the repository. */
function packInto({ work, sandbox }) {
  const staging = sandbox.folder("staging/package");
  cpSync(`${PACKAGE}/dist`, staging.file("dist"), { recursive: true });
  staging.write("package.json", '{"name": "memnyx", "version": "0.1.0"}');
  work.write("vendor/.keep", "");
  sandbox.folder("staging").run("tar", ["-czf", work.file("vendor/memnyx.tgz"), "package"]);
  Object.assign(sandbox.variables, { npm_config_offline: "true", npm_config_update_notifier: "false" });
}

describe("GitHub", () => {
  test("actionlint accepts the workflow for each source of memnyx", async ({ skip }) => {
    skip(!has("actionlint"), "actionlint is not on PATH");
    const work = new Sandbox().repository();
    for (const [manifest, from] of [
      ["{}"],
      ["{}", "git+https://example.com/m.git#0123abc"],
      ['{"devDependencies": {"memnyx": "file:m.tgz"}}'],
    ]) {
      work.write("package.json", manifest);
      await init(work.env, { ci: "github", from });
      expect(work.run("actionlint", [WORKFLOW])).toMatchObject({ status: 0, output: "" });
    }
  });

  test("the check fetches the notes, with read rights only, and runs nothing of the pull request's", async () => {
    const team = await withPipeline("github");
    const { work } = team;
    const { permissions, jobs } = parse(work.read(WORKFLOW));
    expect([permissions, jobs.check.permissions]).toEqual([{}, { contents: "read" }]);
    expect([...jobs.check.steps, ...jobs.fold.steps].map(({ run }) => run).join()).not.toContain("${{");

    work.git("switch", "-qc", HOSTILE_BRANCH);
    work.commit({ ".github/memnyx.cjs": "require('fs').writeFileSync('pwned', '')" });
    const { commit } = await completeSession(work);
    await syncNotes(work.env);
    const good = gitHubRun(team, { fork: true, title: "$(touch pwned)" });
    expect(runGitHubJob(good, "check", good.ci)).toMatchObject({ status: 0, stderr: "" });
    expect(good.temporary.read("summary.md")).toContain("Decision about login");
    expect(good.git("status", "--porcelain")).toBe("");

    work.git("reset", "-q", "--hard", `${commit}^`);
    const bad = gitHubRun(team);
    expect(runGitHubJob(bad, "check", bad.ci)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error .*session-missing/),
    });
  });

  test("git gets the step's token for the forge, and for no other host", async () => {
    const work = new Sandbox().repository();
    await init(work.env, { ci: "github" });
    const variables = { ...evaluated(parse(work.read(WORKFLOW)).env), GH_TOKEN: "job-token", GIT_TERMINAL_PROMPT: "0" };
    const askFor = (host) =>
      work.run("git", ["credential", "fill"], { variables, input: `url=https://${host}/a.git\n` });
    expect(askFor("github.example").stdout).toContain("password=job-token");
    expect(askFor("other.example").output).not.toContain("job-token");
  });

  test("the pull request that brings the pipeline is checked by its own copy", async () => {
    const team = new Team();
    team.sandbox.variables.TMPDIR = team.sandbox.folder("tmp").path;
    team.work.git("switch", "-qc", "adopt");
    await init(team.work.env, { ci: "github" });
    team.work.commitAll();
    const clone = gitHubRun(team);
    expect(runGitHubJob(clone, "check", clone.ci)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Passed"),
    });
  });

  test("the fold pushes, with the notes, or keeps one pull request up to date", async () => {
    const team = await withPipeline("github", { main: "stable/v2" });
    const { remote, sandbox, main } = team;
    const log = sandbox.folder("gh").file("created");
    sandbox.program(
      "gh",
      `if [ "$2" = create ]; then echo "$GH_TOKEN $*" >>${log}; else cat ${log} 2>/dev/null | wc -l; fi`,
    );
    const runFold = () => {
      const result = runGitHubJob(pushRun(team), "fold", { GITHUB_ACTIONS: "true", GITHUB_REF_NAME: main });
      expect(result.status, result.output).toBe(0);
    };
    const { session, squash } = await landSession(team, "one");
    runFold();
    expect(remote.git("show", `${main}:${DIR}/MEMORY.md`)).toContain("Decision about one");
    expect(remote.git("notes", "--ref=memnyx", "show", squash)).toContain(session);
    const folded = remote.git("rev-parse", main);
    runFold();
    expect(remote.git("rev-parse", main)).toBe(folded);

    setDay(team, "2099-01-02");
    for (const topic of ["two", "three"]) {
      remote.script("hooks/update", "exit 0");
      await landSession(team, topic);
      protect(team);
      runFold();
    }
    expect(readFileSync(log, "utf8")).toMatch(/^job-token pr create --head memnyx\/fold --base stable\/v2 [^\n]*\n$/);
    expect(remote.git("rev-parse", "memnyx/fold^")).toBe(remote.git("rev-parse", main));
    expect(remote.git("show", `memnyx/fold:${DIR}/MEMORY.md`)).toMatch(/about one[\s\S]*about two[\s\S]*about three/);
  });

  test.each([
    ["--from", () => ({ from: "./vendor/memnyx.tgz" })],
    [
      "the repository's own dependency",
      ({ work }) => {
        work.write("package.json", '{"devDependencies": {"memnyx": "file:vendor/memnyx.tgz"}}');
        work.run("npm", ["install", "--package-lock-only", "--no-audit"]);
        return {};
      },
    ],
  ])("memnyx is installed from %s, and nothing is vendored", async (_, choose) => {
    const prepare = (team) => {
      packInto(team);
      return choose(team);
    };
    const team = await withPipeline("github", { prepare });
    expect(team.work.has(".github/memnyx.cjs")).toBe(false);
    team.work.git("switch", "-qc", "feat");
    team.work.commit({ "vendor/memnyx.tgz": "The base's tarball is the one that runs." });
    const clone = gitHubRun(team);
    expect(runGitHubJob(clone, "check", clone.ci)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Passed"),
    });
  });

  test.each([
    ["pnpm", "pnpm-lock.yaml"],
    ["yarn", "yarn.lock"],
  ])("%s installs with the dev dependencies, and the project's scripts can call it", async (manager, lockfile) => {
    const { work, sandbox } = await withPipeline("github", {
      prepare: ({ work }) => {
        work.write("package.json", '{"devDependencies": {"memnyx": "file:memnyx.tgz"}}');
        work.write(lockfile, "");
      },
    });
    const tools = sandbox.folder("manager");
    tools.script(manager, `echo "$NODE_ENV $* $(command -v ${manager})" >${tools.file("call")}`);
    sandbox.program("corepack", `[ "$1 $2" = "enable --install-directory" ] && cp ${tools.file(manager)} "$3"`);
    const { run } = parse(work.read(WORKFLOW)).jobs.fold.steps.find(({ name }) => name === "Install memnyx");
    const variables = { NODE_ENV: "production", GITHUB_ENV: tools.file("env") };
    expect(work.run("bash", ["-ec", run], { variables })).toMatchObject({ status: 0, output: "" });
    expect(tools.read("call")).toMatch(`development install --frozen-lockfile ${sandbox.variables.TMPDIR}/`);
  });
});

describe("GitLab", () => {
  test("the check reports, also in a fork whose main is the request", async () => {
    const team = await withPipeline("gitlab");
    const { work } = team;
    expect(parse(work.read(".gitlab-ci.yml"))).toEqual({ include: [{ local: ".gitlab/memnyx.yml" }] });
    work.commit({ [`${DIR}/MEMORY.md`]: "- A fact\n" });
    await completeSession(work);
    const clone = gitLabRun(team, { depth: 0, runsIn: team.sandbox.clone(work, "fork.git", "--bare") });
    expect(runGitLabJob(clone, "memnyx-check", clone.ci)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("3 commits with 1 session"),
    });
    expect(clone.read("memnyx-summary.md")).toContain("Decision about login");
    expect(clone.read("memnyx-code-quality.json")).not.toContain("merge-conflict");
  });

  test("the fold asks for its token, and opens a merge request when the branch is protected", async () => {
    const team = await withPipeline("gitlab");
    const { remote } = team;
    await landSession(team, "one");
    const variables = {
      CI_DEFAULT_BRANCH: "main",
      CI_SERVER_HOST: "gitlab.example",
      CI_PROJECT_URL: "file://gitlab.example/project",
    };
    expect(runGitLabJob(pushRun(team), "memnyx-fold", variables)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("MEMNYX_TOKEN"),
    });

    protect(team);
    remote.git("config", "receive.advertisePushOptions", "true");
    remote.script("hooks/post-receive", 'echo "$GIT_PUSH_OPTION_0 $GIT_PUSH_OPTION_1" >>options');
    const clone = pushRun(team);
    // As a runner does, to bring in the job's token. Only the URL that escapes it leads to the remote.
    clone.git("config", `url.${remote.path}-read-only/.insteadOf`, "file://gitlab.example/");
    clone.git("config", `url.${remote.path}.insteadOf`, "file://oauth2@gitlab.example/project.git");
    expect(runGitLabJob(clone, "memnyx-fold", { ...variables, MEMNYX_TOKEN: "project-token" }).status).toBe(0);
    expect(remote.read("options")).toContain("merge_request.create merge_request.target=main");
    expect(remote.git("show", `memnyx/fold:${DIR}/MEMORY.md`)).toContain("Decision about one");
    expect(clone.read(".git/config")).not.toContain("project-token");
  });

  test.each([
    "build:\n  script: make",
    "\uFEFF---\r\ninclude:\r\n    - template: A.yml\r\nbuild:\r\n    script: [!reference [.a, b]]\r\n",
    "include: # ours\n# first\n- a.yml\n",
    "# Nothing yet\n",
  ])("the include joins %j", (text) => {
    const read = (yaml) => parse(yaml, { logLevel: "error" }) ?? {};
    const { include = [], ...rest } = read(text);
    expect(read(withInclude(text, "m.yml"))).toEqual({ ...rest, include: [{ local: "m.yml" }, ...include] });
  });

  test("an include that cannot be joined is left to the user, and the job takes a stage that exists", async () => {
    const work = new Sandbox().repository();
    const original = "stages: [.pre, verify, ship]\ninclude: other.yml\n";
    work.write(".gitlab-ci.yml", original);
    expect((await init(work.env, { ci: "gitlab" })).warnings).toEqual([
      expect.stringContaining("- local: .gitlab/memnyx.yml"),
    ]);
    expect(work.read(".gitlab-ci.yml")).toBe(original);
    expect(parse(work.read(".gitlab/memnyx.yml"))[".memnyx"].stage).toBe("verify");
  });

  test.each([
    ["", "deploy"],
    ["stages: [build, test, ship, .post]\n", "ship"],
  ])("with %j, the fold may fail, and is in the stage that no job waits for", async (text, stage) => {
    const work = new Sandbox().repository();
    work.write(".gitlab-ci.yml", text);
    await init(work.env, { ci: "gitlab" });
    expect(parse(work.read(".gitlab/memnyx.yml"))["memnyx-fold"]).toMatchObject({ stage, allow_failure: true });
  });
});

const FOLD_JOBS = {
  github: (clone) => runGitHubJob(clone, "fold", { GITHUB_ACTIONS: "true", GITHUB_REF_NAME: "main" }),
  gitlab(clone, { remote }) {
    clone.git("config", `url.${remote.path}.insteadOf`, "file://oauth2@gitlab.example/project.git");
    return runGitLabJob(clone, "memnyx-fold", {
      CI_DEFAULT_BRANCH: "main",
      CI_SERVER_HOST: "gitlab.example",
      CI_PROJECT_URL: "file://gitlab.example/project",
      MEMNYX_TOKEN: "project-token",
    });
  },
};

test.each(["github", "gitlab"])("the %s job folds once a day, and nothing waits for it", async (ci) => {
  const team = await withPipeline(ci);
  const { remote } = team;
  const runFold = () => {
    const result = FOLD_JOBS[ci](pushRun(team), team);
    expect(result.status, result.output).toBe(0);
    return remote.git("show", `main:${DIR}/MEMORY.md`);
  };
  setDay(team, "2099-01-01");
  await landSession(team, "one");
  expect(runFold()).toContain("Decision about one");

  const { session, squash } = await landSession(team, "two");
  expect(runFold()).not.toContain("Decision about two");
  expect(remote.git("rev-parse", "main")).toBe(squash);
  expect(remote.git("notes", "--ref=memnyx", "show", squash)).toContain(session);
  expect(team.forge.memnyx("recall", "two").stdout).toContain("Decision about two");

  setDay(team, "2099-01-02");
  expect(runFold()).toContain("Decision about two");
});

test.each(["squash", "merge"])("a fold that lands by a %s counts for the day on which it lands", async (how) => {
  const team = await withPipeline("github");
  setDay(team, "2099-01-01");
  await landSession(team, "one");
  team.forge.memnyx("fold", "--branch");
  team.forge.git("push", "-q", "origin", "memnyx/fold");
  setDay(team, "2099-01-02");
  team.land("memnyx/fold", how);
  const { squash } = await landSession(team, "two");
  expect(FOLD_JOBS.github(pushRun(team)).stdout).toContain("has had its fold for today");
  expect(team.remote.git("rev-parse", "main")).toBe(squash);
});

test("a fold that only removes an entry is the fold of its day", async () => {
  const team = await withPipeline("github");
  const runFold = () => FOLD_JOBS.github(pushRun(team)).stdout;
  setDay(team, "2099-01-01");
  const { session } = await landSession(team, "one");
  runFold();
  setDay(team, "2099-01-02");
  team.editOnRemote("main", sessionPath(session), (text) => text.replace(/^- .*Decision about one.*\n( .*\n)*/m, ""));
  runFold();
  expect(team.remote.git("show", `main:${DIR}/MEMORY.md`)).not.toContain("Decision about one");
  await landSession(team, "two");
  expect(runFold()).toContain("has had its fold for today");
});

test("a new workflow's check has a name of its own, and an upgrade keeps the name that a rule may require", async () => {
  const work = new Sandbox().repository();
  await init(work.env, { ci: "github" });
  expect(parse(work.read(WORKFLOW)).jobs.check.name).toBe("memnyx-check");

  work.write(WORKFLOW, releasedPipeline("github"));
  await init(work.env, { ci: "github" });
  expect(parse(work.read(WORKFLOW))).toMatchObject({
    on: { workflow_dispatch: null },
    jobs: { check: { name: "check" } },
  });
  expect((await init(work.env, { ci: "github" })).changes).toEqual([]);
});

test.each([
  ["github", WORKFLOW, (team) => [gitHubRun(team), runGitHubJob, "check"]],
  ["gitlab", ".gitlab/memnyx.yml", (team) => [gitLabRun(team, { depth: 0 }), runGitLabJob, "memnyx-check"]],
])("the %s pipeline of the first release checks and folds with today's memnyx", async (ci, path, checkOf) => {
  const team = await withPipeline(ci);
  team.work.commit({ [path]: releasedPipeline(ci) });
  team.work.git("push", "-q");
  await landSession(team, "one");
  const [clone, runJob, name] = checkOf(team);
  expect(runJob(clone, name, clone.ci)).toMatchObject({ status: 0 });
  expect(FOLD_JOBS[ci](pushRun(team), team)).toMatchObject({ status: 0 });
  expect(team.remote.git("show", `main:${DIR}/MEMORY.md`)).toContain("Decision about one");
});

test("a fresh clone is set up from the vendored copy, which takes nothing from the project's own folders", async () => {
  const team = await withPipeline("github", { prepare: ({ work }) => work.write("hooks/pre-push", "exit 97\n") });
  delete team.sandbox.variables.MEMNYX;
  const mate = team.sandbox.clone(team.remote, "mate");
  const vendored = (...args) => mate.run(process.execPath, [".github/memnyx.cjs", ...args]);
  expect(vendored("init", "--clone")).toMatchObject({ status: 0, stderr: "" });
  expect(vendored("doctor").stdout).toContain("All is well");
  expect(readdirSync(team.sandbox.variables.TMPDIR)).toEqual([]);

  expect(mate.tryGit("switch", "-qc", "feat").stderr).toContain("opened session");
  mate.git("memnyx", "remember", "Set up from the copy");
  mate.git("memnyx", "finalize");
  expect(mate.tryGit("push", "-q", "origin", "feat")).toMatchObject({ status: 0, output: "" });

  // The package and a clone's runtime must vendor the same bytes, or teammates would undo each other's copy.
  team.work.memnyx("init", "--ci", "github");
  mate.git("memnyx", "init", "--ci", "github");
  const [ours, theirs] = [team.work, mate].map((clone) => clone.git("hash-object", ".github/memnyx.cjs"));
  expect(theirs).toBe(ours);
});

test.each(["github", "gitlab"])("init --ci %s twice changes nothing more, and uninstall undoes it", async (ci) => {
  const work = new Sandbox().repository();
  work.commit({ ".gitlab-ci.yml": "build:\r\n  script: make" });
  await init(work.env, { ci });
  expect((await init(work.env, { ci })).changes).toEqual([]);
  await uninstall(work.env);
  expect(work.git("status", "--porcelain")).toBe("");
});

test("a pipeline that someone has edited is kept, by init and by uninstall", async () => {
  const work = new Sandbox().repository();
  await init(work.env, { ci: "github" });
  work.edit(WORKFLOW, (text) => text.replace('" check', '" check --require'));
  work.edit(".github/memnyx.cjs", (text) => text.slice(0, 100));
  const again = await init(work.env, { ci: "github" });
  expect(again).toMatchObject({
    changes: [{ target: ".github/memnyx.cjs" }],
    warnings: [expect.stringContaining("edited")],
  });
  await uninstall(work.env);
  expect(work.read(WORKFLOW)).toContain("--require");
  expect(work.has(".github/memnyx.cjs")).toBe(true);
});

test("--from warns of what is not pinned, and refuses what must not be in a pipeline", async () => {
  const work = new Sandbox().repository();
  const plan = (from) => init(work.env, { ci: "github", from, dryRun: true });
  expect((await plan("git+https://example.com/m.git")).warnings).toEqual([expect.stringContaining("#COMMIT")]);
  expect((await plan("git+https://example.com/m.git#v1.2.3")).warnings).toEqual([]);
  for (const from of ["memnyx@1", "https://user:pass@example.com/m.tgz", "a/b\nc", "a/$HOME"]) {
    await expect(plan(from)).rejects.toMatchObject({ code: "usage" });
  }
});
