import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { doctor, finalize, init, uninstall } from "../../src/index.js";
import { snapshotOf } from "../support/snapshot.js";
import { setUp, Team, workAndFinalize } from "../support/team.js";
import { HUSKY, LEFTHOOK, need, SIMPLE_GIT_HOOKS } from "../support/tools.js";

/** Logs what it is given, and rejects once a file named `reject` is in HOME. */
const THEIRS = 'echo "theirs $1 $(cat)" >> "$HOME/log"; [ ! -e "$HOME/reject" ]';
const theirsInNode = `#!${process.execPath}\nconst fs = require("fs"), home = process.env.HOME;
fs.appendFileSync(home + "/log", "theirs " + process.argv[2] + " " + fs.readFileSync(0));
process.exit(Number(fs.existsSync(home + "/reject")));\n`;

const withLefthook =
  (name, text, extended = {}) =>
  (work, context) => {
    need(context, LEFTHOOK);
    work.script("theirs.sh", THEIRS);
    for (const [file, content] of Object.entries({ [name]: text, ...extended })) work.write(file, content);
    const regenerate = () => expect(work.run(LEFTHOOK, ["install", "--force"]).status).toBe(0);
    regenerate();
    return { regenerate };
  };
const lefthookCommand = { run: "./theirs.sh {1} # {files}", files: "echo README.md", use_stdin: true };

/** `regenerate` is what installing packages runs. */
const withSimpleGitHooks =
  (inManifest, files = {}) =>
  (work) => {
    const manifest = { scripts: { prepare: "simple-git-hooks" }, ...inManifest };
    for (const [name, text] of Object.entries({ "package.json": JSON.stringify(manifest, null, 2), ...files }))
      work.write(name, text);
    work.sandbox.program("simple-git-hooks", `exec node "${SIMPLE_GIT_HOOKS}" "$@"`);
    const regenerate = () =>
      expect(work.run("sh", ["-c", JSON.parse(work.read("package.json")).scripts.prepare])).toMatchObject({
        status: 0,
        stderr: "",
      });
    regenerate();
    return { regenerate };
  };

const MANAGERS = {
  "a shell script": (work) => work.script(".git/hooks/pre-push", `set -eu\n${THEIRS}`),
  "a Node script": (work) => {
    work.write(".git/hooks/pre-push", theirsInNode);
    chmodSync(work.file(".git/hooks/pre-push"), 0o755);
  },
  "a linked dispatcher that goes by its own name": (work) => {
    work.script(".git/hooks/dispatch", 'exec "$(dirname "$0")/$(basename "$0").d/check" "$@"');
    work.script(".git/hooks/pre-push.d/check", THEIRS);
    symlinkSync("dispatch", work.file(".git/hooks/pre-push"));
  },
  "a committed hooksPath": (work) => {
    work.script(".githooks/pre-push", THEIRS);
    work.git("config", "core.hooksPath", ".githooks");
  },
  "a global hooksPath, with --shared-hooks": (work) => {
    work.sandbox.folder("home").script("hooks/pre-push", THEIRS);
    work.git("config", "--global", "core.hooksPath", "~/hooks");
    return { flags: ["--shared-hooks"] };
  },
  husky: (work) => {
    work.write("package.json", '{\n\t"scripts": { "prepare": "husky" }\n}\n');
    work.write(".husky/pre-push", `${THEIRS}\n`);
    const regenerate = () => work.run(process.execPath, [HUSKY]);
    regenerate();
    return { regenerate };
  },
  "--husky, which takes over from a script": (work) => {
    work.write("package.json", '{\n  "name": "app"\n}\n');
    work.script(".git/hooks/pre-push", THEIRS);
    return { flags: ["--husky"], regenerate: () => work.run(process.execPath, [HUSKY]) };
  },
  "lefthook (YAML)": withLefthook(
    "lefthook.yml",
    `# Ours\npre-push:\n    commands:\n        theirs: ${JSON.stringify(lefthookCommand)}\npost-checkout:\n    jobs:\n        - run: "true"\n`,
  ),
  "lefthook (TOML)": withLefthook(
    "lefthook.toml",
    `[pre-push.commands.theirs]\n${Object.entries(lefthookCommand)
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
      .join("")}`,
  ),
  "lefthook (JSON)": withLefthook(
    "lefthook.json",
    JSON.stringify({ "pre-push": { commands: { theirs: lefthookCommand } } }, null, 2),
  ),
  "lefthook (extends)": withLefthook("lefthook.yml", "extends:\n  - shared/*.yml\n", {
    "shared/first.yml": "extends: [shared/more/push.json]\n",
    "shared/more/push.json": JSON.stringify({ "pre-push": { jobs: [lefthookCommand] } }),
  }),
  "simple-git-hooks": withSimpleGitHooks({ "simple-git-hooks": { "pre-push": THEIRS } }),
  "simple-git-hooks (JavaScript)": withSimpleGitHooks(
    {},
    { ".simple-git-hooks.cjs": `module.exports = ${JSON.stringify({ "pre-push": THEIRS })}` },
  ),
  "pre-commit": (work, context) => {
    need(context, "pre-commit");
    work.script(
      "theirs.sh",
      'echo "theirs $PRE_COMMIT_REMOTE_NAME $PRE_COMMIT_LOCAL_BRANCH" >> "$HOME/log"; [ ! -e "$HOME/reject" ]',
    );
    const hook = {
      id: "theirs",
      name: "theirs",
      language: "script",
      entry: "theirs.sh",
      always_run: true,
      stages: ["push"],
    };
    work.write(".pre-commit-config.yaml", JSON.stringify({ repos: [{ repo: "local", hooks: [hook] }] }));
    const regenerate = () =>
      expect(work.run("pre-commit", ["install", "-t", "pre-push", "-t", "post-checkout"]).status).toBe(0);
    regenerate();
    return { regenerate };
  },
};

describe.for(Object.keys(MANAGERS))("under %s", (manager) => {
  function prepare(context) {
    const team = new Team();
    const { flags = [], regenerate = () => {} } = MANAGERS[manager](team.work, context) ?? {};
    team.work.git("add", "-A");
    team.work.git("commit", "-q", "--allow-empty", "-m", "Add hooks");
    return { team, work: team.work, home: team.sandbox.folder("home"), flags, regenerate };
  }

  test("ours fire in a brand-new worktree, and theirs still gets its input and rejects", async (context) => {
    const { team, work, home, flags, regenerate } = prepare(context);
    setUp(work, ...flags);
    work.git("add", "-A");
    work.git("commit", "-q", "--allow-empty", "-m", "Set up memnyx");
    regenerate();

    expect(work.tryGit("worktree", "add", "-b", "feat", "../feat").output).toContain("memnyx: opened session");
    const feat = team.sandbox.folder("feat");
    expect(feat.git("status", "--porcelain")).toBe("");
    expect(feat.tryGit("switch", "-c", "second").output).toContain("memnyx: opened session");
    expect((await doctor(work.env)).findings.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(home.has("log")).toBe(false);

    await workAndFinalize(feat, "login");
    expect((await finalize(feat.env)).warnings.join()).not.toContain("pre-push");
    feat.git("reset", "-q", "--hard", "HEAD^");
    expect(feat.tryGit("push", "origin", "second")).toMatchObject({
      status: 1,
      output: expect.stringContaining("push again"),
    });
    home.write("reject", "");
    expect(feat.tryGit("push", "origin", "second").status).toBe(1);
    rmSync(home.file("reject"));
    expect(feat.tryGit("push", "origin", "second").status).toBe(0);
    expect(home.read("log")).toContain("theirs origin refs/heads/second");
  });

  test("init twice, then uninstall, leaves every byte as it was", (context) => {
    const { work, home, flags } = prepare(context);
    const before = snapshotOf(work, home);
    setUp(work, ...flags);
    expect(work.json("init", ...flags).changes).toEqual([]);
    expect(work.tryGit("memnyx", "uninstall").status).toBe(0);
    expect(snapshotOf(work, home)).toEqual(before);
  });
});

test("a machine-wide hooks folder is not edited unasked, and its hook still rejects", () => {
  const { work, sandbox } = new Team();
  const home = sandbox.folder("home");
  home.script("hooks/pre-push", "exit 1");
  work.git("config", "--global", "core.hooksPath", "~/hooks");
  const before = snapshotOf(home);
  const { stderr } = setUp(work);
  expect(snapshotOf(home)).toEqual(before);
  expect(work.tryGit("push", "origin", "main:other").status).toBe(1);
  // Where git runs hooks that its config names, ours need no folder.
  const opened = work.tryGit("switch", "-c", "feat").stderr.includes("opened session");
  expect(stderr.includes("--shared-hooks")).toBe(!opened);
  expect(work.memnyx("doctor").status).toBe(opened ? 0 : 1);
});

test("a hook that was switched off stays off", () => {
  const { work } = new Team();
  work.write(".git/hooks/pre-push", "#!/bin/sh\nexit 1\n");
  setUp(work);
  expect(work.tryGit("push", "origin", "main:other").status).toBe(0);
});

test("a hook that another manager has overwritten: the session opens on first use, and doctor reports it", () => {
  const { work } = new Team({ hooks: true });
  work.script(".git/hooks/post-checkout", "exit 0");
  work.git("switch", "-c", "feat");
  expect(work.json("remember", "Still recorded").session).toMatch(/-feat-/);
  expect(work.json("doctor").findings).toMatchObject([
    { rule: "hook-not-firing", message: expect.stringMatching(/^post-checkout will not/) },
  ]);
  setUp(work);
  expect(work.json("doctor").findings).toEqual([]);
});

test("a worktree whose hooksPath points at nothing is named by doctor", () => {
  const { work } = new Team({ hooks: true });
  const agent = work.worktree("agent");
  work.git("config", "extensions.worktreeConfig", "true");
  agent.git("config", "--worktree", "core.hooksPath", work.file("nowhere"));
  expect(agent.json("remember", "Still recorded").session).toMatch(/-agent-/);
  const [finding, ...others] = work.json("doctor").findings;
  expect(others).toEqual([]);
  expect(finding.message).toContain(`in ${agent.path}: core.hooksPath names ${work.file("nowhere")}`);
});

test("uninstall keeps what the user has added since, and a hook that pre-commit has adopted is found", async (context) => {
  need(context, "pre-commit");
  const { work } = new Team({ hooks: true });
  work.edit(".git/hooks/post-merge", (text) => `${text}echo mine\n`);
  work.run("pre-commit", ["install", "-t", "pre-push"]);
  expect(work.json("doctor").findings).toEqual([]);
  await uninstall(work.env);
  expect(work.read(".git/hooks/post-merge")).toBe("#!/bin/sh\necho mine\n");
  expect(work.run("grep", ["-rl", "memnyx", ".git/hooks"]).stdout).toBe("");
  expect(work.git("config", "--local", "--list", "--name-only")).not.toContain("memnyx");
});

test.for(["before init", "after init", "before init --husky"])("git-lfs, set up %s, still uploads", (when, context) => {
  need(context, "git-lfs");
  const { work, remote } = new Team();
  work.commit({ "package.json": "{}\n" });
  if (when === "after init") setUp(work);
  work.git("lfs", "install", "--local", ...(when === "after init" ? ["--skip-repo"] : []));
  if (when !== "after init") setUp(work, ...(when.endsWith("--husky") ? ["--husky"] : []));
  work.git("lfs", "track", "*.bin");
  work.write("large.bin", "payload");
  work.commitAll();
  work.git("push", "-q", "origin", "main");
  expect(remote.run("grep", ["-rl", "payload", "lfs/objects"]).stdout).not.toBe("");
});

test("under husky, committed hooks are silent until a clone runs init, which installing packages does", () => {
  const team = new Team();
  const { work } = team;
  work.write("package.json", '{\n  "name": "app"\n}\n');
  setUp(work, "--husky", "--from", "git+https://example.invalid/memnyx.git");
  const manifest = JSON.parse(work.read("package.json"));
  expect(Object.keys(manifest.devDependencies)).toEqual(["husky", "memnyx"]);
  work.commitAll();
  work.git("push", "-q");

  const mate = team.sandbox.clone(team.remote, "mate");
  mate.run(process.execPath, [HUSKY]);
  expect(mate.tryGit("switch", "-qc", "one")).toMatchObject({ status: 0, output: "" });
  team.sandbox.program("husky", `exec node "${HUSKY}"`);
  team.sandbox.program("memnyx", `exec node "${work.file(".git/memnyx/runtime/dist/cli.cjs")}" "$@"`);
  expect(mate.run("sh", ["-c", manifest.scripts.prepare]).status).toBe(0);
  expect(mate.git("status", "--porcelain")).toBe("");
  expect(mate.tryGit("switch", "-qc", "two").stderr).toContain("opened session");
});

test("--husky is refused where it would do harm, and nothing is changed", async () => {
  const { work } = new Team();
  const before = snapshotOf(work);
  expect(work.json("init", "--husky").error.message).toContain("package.json");
  await expect(init(work.env, { husky: true, local: true })).rejects.toMatchObject({ code: "usage" });
  expect(snapshotOf(work)).toEqual(before);
  work.git("config", "core.hooksPath", ".githooks");
  expect(work.json("init", "--husky").error.message).toContain("would turn those hooks off");
});

test.for(["lefthook (extends)", "simple-git-hooks"])(
  "where %s is not joined, init and doctor warn, and finalize does once the hook is gone",
  async (manager, context) => {
    const { work } = new Team();
    const { regenerate } = MANAGERS[manager](work, context);
    work.commitAll();
    work.git("switch", "-qc", "feat");
    const finalizeWarnings = async () => (await finalize(work.env, { outcome: "Done" })).warnings.join();
    expect(await finalizeWarnings()).not.toContain("pre-push");

    expect(setUp(work, "--clone").stderr).toContain("will replace memnyx's hooks");
    expect(work.json("doctor").findings).toMatchObject([{ rule: "hook-will-be-replaced" }]);
    expect(await finalizeWarnings()).not.toContain("pre-push");
    regenerate();
    expect(await finalizeWarnings()).toContain("pre-push hook is gone");

    setUp(work);
    regenerate();
    expect(work.json("doctor").findings).toEqual([]);
    expect(work.json("init").changes).toEqual([]);
    expect(work.tryGit("switch", "-qc", "other", "main").stderr.match(/opened session/g)).toHaveLength(1);
  },
);

test("a hook that only lefthook's local config names is joined there, and the team's config stays", (context) => {
  const { work } = new Team();
  const local = { "lefthook-local.yml": 'post-checkout:\n  jobs:\n    - run: "true"\n' };
  const { regenerate } = withLefthook("lefthook.yml", "colors: false\n", local)(work, context);
  setUp(work);
  regenerate();
  expect(work.read("lefthook.yml")).toBe("colors: false\n");
  expect(work.json("doctor").findings).toEqual([]);
});

test("uninstall takes memnyx out of simple-git-hooks' config after later edits, and out of the scripts that it wrote", () => {
  const { work } = new Team();
  const config = '{ "pre-push": "npm test" }\n';
  const { regenerate } = withSimpleGitHooks({}, { ".simple-git-hooks.json": config })(work);
  setUp(work);
  work.edit(".simple-git-hooks.json", (text) => text.replace("npm test", "npm run lint"));
  regenerate();
  work.memnyx("uninstall");
  expect(JSON.parse(work.read(".simple-git-hooks.json"))).toEqual({ "pre-push": "npm run lint" });
  expect(work.run("grep", ["-rl", "memnyx", ".git/hooks"]).stdout).toBe("");
});

test.each([
  ["it is deleted", (work) => rmSync(work.file(".git/hooks/pre-push")), true],
  ["it is not executable", (work) => chmodSync(work.file(".git/hooks/pre-push"), 0o644), true],
  ["husky takes over", (work) => work.run(process.execPath, [HUSKY]), true],
  ["hooks are turned off", (work) => work.git("config", "core.hooksPath", "/dev/null"), true],
  ["memnyx is uninstalled", (work) => work.memnyx("uninstall", "--clone"), false],
  [
    "a machine-wide hook hands over to it",
    (work) => {
      work.sandbox
        .folder("home")
        .script("hooks/pre-push", 'exec "$(git rev-parse --git-common-dir)/hooks/pre-push" "$@"');
      work.git("config", "--global", "core.hooksPath", "~/hooks");
    },
    false,
  ],
])("whether finalize warns of pre-push when %s", async (_, change, warns) => {
  const { work } = new Team({ hooks: true });
  change(work);
  const { warnings } = await finalize(work.env, { outcome: "Done" });
  expect(warnings.join().includes("pre-push hook is gone")).toBe(warns);
});
