import { describe, expect, test } from "vitest";
import { PROFILES } from "../../src/agents/profiles.js";
import { init } from "../../src/index.js";
import { permissionsToInstall } from "../../src/setup/hooks/install-permissions.js";
import { examineSites } from "../../src/setup/published-site.js";
import { Sandbox } from "../support/sandbox.js";
import { DIR, setUp, Team } from "../support/team.js";
import { need, PRETTIER } from "../support/tools.js";

function withFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) folder.write(name, text);
  return folder;
}

test.each([
  ["a new clone", () => {}],
  ["a clone that an earlier version set up", (work) => work.git("config", "notes.rewriteRef", "refs/notes/memnyx")],
])("in %s, an amend and a rebase are silent before the first note, and make none", (_, before) => {
  const team = new Team();
  const { work } = team;
  before(work);
  setUp(work);
  work.commit({ "a.js": "a\n" });
  team.editOnRemote("main", "b.js", () => "b\n");
  expect(work.tryGit("commit", "-q", "--amend", "-m", "Reworded").output).toBe("");
  expect(work.tryGit("pull", "-q", "--rebase").output).toBe("");
  expect(work.git("for-each-ref", "refs/notes")).toBe("");
  work.memnyx("uninstall");
  expect(work.tryGit("config", "notes.rewriteRef").stdout).toBe("");
});

describe("prettier accepts all that init writes or edits", () => {
  const THEIRS = {
    ".claude/settings.json": '{ "hooks": { "SessionStart": [{ "hooks": [] }] }, "env": { "A": "1" } }\n',
    ".mcp.json": '{ "mcpServers": { "docs": { "command": "docs" } } }\n',
    ".cursor/hooks.json": '{ "version": 1, "hooks": {} }\n',
    ".gitlab-ci.yml": "build:\n  script: make\n",
    "CLAUDE.md": "# Rules\n\n- Be brief.\n",
    "AGENTS.md": "# Rules\n",
  };
  const lefthook = "extends: [more.yml]\npost-merge:\n  commands:\n    a:\n      run: a\n";
  test.for([
    ["in a new project", ["--husky"], {}],
    ["beside lefthook", [], { ...THEIRS, "lefthook.yml": lefthook, "more.yml": "pre-push: { jobs: [] }\n" }],
    [
      "with the project's own style",
      [],
      {
        ".prettierrc": '{ "tabWidth": 4, "singleQuote": true, "semi": false, "printWidth": 100 }\n',
        ".gitlab-ci.yml": THEIRS[".gitlab-ci.yml"],
        ".simple-git-hooks.json": '{ "pre-push": "npm test" }\n',
        "lefthook.json": '{ "pre-push": { "parallel": true } }\n',
      },
    ],
  ])("%s", ([, flags, files], context) => {
    need(context, PRETTIER);
    const work = withFiles(new Sandbox().repository(), { "package.json": '{ "name": "app" }\n', ...files });
    expect(work.run(PRETTIER, ["--write", "."]).status).toBe(0);
    setUp(work, ...flags, "--agents", PROFILES.map(({ id }) => id).join(), "--ci", "github");
    setUp(work, "--ci", "gitlab");
    expect(work.run(PRETTIER, ["--list-different", "."])).toMatchObject({ status: 0, output: "" });
  });
});

describe("a memory folder in a site's source", () => {
  const examine = (files, dir = DIR) => {
    const { path: root } = withFiles(new Sandbox().folder("site"), files);
    return examineSites({ repository: { root }, layout: { dir } }).map(({ message, hint }) => `${message} ${hint}`);
  };

  test.each([
    [{ "docusaurus.config.ts": "export default {}" }, 'add "agent-sessions/**" to `exclude`'],
    [{ "website/docusaurus.config.js": "docs: { path: '../docs' }" }, "In website/docusaurus.config.js"],
    [{ "website/docusaurus.config.js": "docs: { path: path.join(__dirname, '../docs') }" }, "Docusaurus"],
    [{ "docs/.vitepress/config.mts": "" }, 'srcExclude: ["agent-sessions/**"]'],
    [{ ".vitepress/config.js": "srcDir: './docs'," }, 'srcExclude: ["agent-sessions/**"]'],
    [{ "mkdocs.yml": "site_name: App" }, "exclude_docs: /agent-sessions/"],
    [{ "docs/conf.py": "extensions = ['myst_parser']" }, "exclude_patterns"],
    [{ "docs/_config.yml": "theme: minima" }, "add `agent-sessions` to `exclude`"],
    [{ "_config.yml": "exclude: [vendor]\ntitle: docs" }, "add `docs/agent-sessions` to `exclude`"],
    [{ "docs/.nojekyll": "" }, "dir: .agent-sessions"],
  ])("is found by %j", (files, advice) => {
    expect(examine(files)).toEqual([expect.stringContaining(advice)]);
    expect(examine(files, ".agent-sessions")).toEqual([]);
  });

  test.each([
    { "docs/guide.md": "" },
    { "website/docusaurus.config.js": "redirects: [{ path: '/' }]" },
    { "docs/docusaurus.config.js": "" },
    { "mkdocs.yml": "docs_dir: manual" },
    { "mkdocs.yml": "exclude_docs: /agent-sessions/" },
    { "docs/conf.py": "" },
    { "_config.yml": "exclude:\n  - vendor\n  - docs/\n" },
    { "docs/_config.yml": "exclude: [agent-sessions]", "docs/CNAME": "example.invalid" },
  ])("is no concern with %j", (files) => expect(examine(files)).toEqual([]));

  test("is reported by init and doctor, and moving it as they say keeps the memory", () => {
    const work = withFiles(new Sandbox().repository(), { "mkdocs.yml": "site_name: App\n" });
    const { stderr } = setUp(work);
    work.commitAll();
    work.memnyx("remember", "Search takes <5ms", "--kind", "fact");
    work.memnyx("finalize");
    const [{ rule, hint }] = work.json("doctor").findings;
    expect([rule, stderr]).toEqual(["folder-published", expect.stringContaining(hint)]);

    const [setting, ...commands] = [...hint.matchAll(/`(.*?)`/g)].slice(1).map(([, code]) => code);
    work.write(".memnyxrc", `${setting}\n`);
    expect(work.run("sh", ["-ec", commands.join("\n")]).status).toBe(0);
    work.commitAll();
    expect(work.json("doctor").findings).toEqual([]);
    expect(work.json("recall").entries).toMatchObject([{ text: "Search takes <5ms" }]);
  });
});

describe("what a package manager must be allowed before it installs memnyx", () => {
  const URL = "git+https://example.invalid/memnyx.git";
  const COMMIT = "0123456789".repeat(4);
  const NPM = "allow-git=root";
  const PNPM = `"memnyx@${URL}": true`;
  const BUN = '"trustedDependencies": ["memnyx"]';

  test.each([
    [URL, {}, {}, [NPM, PNPM, BUN]],
    [`${URL}#v1.0.0`, { "pnpm-lock.yaml": "" }, {}, [PNPM]],
    [`${URL}#${COMMIT}`, {}, { packageManager: "pnpm@10.30.0" }, [`"memnyx@${URL}#${COMMIT}": true`]],
    ["github:team/memnyx", { "pnpm-lock.yaml": "" }, {}, ['"memnyx@git+https://github.com/team/memnyx.git": true']],
    [URL, { "bun.lock": "" }, {}, [BUN]],
    [URL, { "yarn.lock": "" }, {}, []],
    ["https://example.invalid/memnyx.tgz", {}, {}, ["allow-remote=root"]],
    ["file:vendor/memnyx.tgz", {}, {}, []],
    ["vendor/memnyx.tgz", {}, {}, []],
    [
      URL,
      { ".npmrc": NPM, "pnpm-workspace.yaml": `allowBuilds:\n  ${PNPM}`, "bun.lock": "", "package-lock.json": "" },
      { trustedDependencies: ["memnyx"] },
      [],
    ],
  ])("from %s, with %j and %j", (spec, files, manifest, settings) => {
    const { path } = withFiles(new Sandbox().folder("app"), files);
    expect(permissionsToInstall(path, manifest, spec).map((text) => text.split("\n").at(-1).trim())).toEqual(settings);
  });

  test("init says it", async () => {
    const work = withFiles(new Sandbox().repository(), { "package.json": "{}", "package-lock.json": "{}" });
    const { warnings } = await init(work.env, { husky: true, from: URL, dryRun: true });
    expect(warnings).toContainEqual(expect.stringContaining(`.npmrc:\n  ${NPM}`));
  });
});

describe("what init prints", () => {
  const runSuggested = (folder, stdout) => {
    for (const command of stdout.match(/git add .*/g).toReversed())
      expect(folder.run("sh", ["-c", command]).status).toBe(0);
  };

  test("a line for each area, and commands that commit every file, also those of an earlier run", () => {
    const work = new Sandbox().repository();
    work.commit({ ".claude/settings.json": "{}\n", "src/a.js": "" });
    work.commit({ ".gitignore": ".claude/\n" });
    work.write("mine.txt", "");
    const { stdout } = setUp(work);
    const areas = [...stdout.matchAll(/^ {2}(\w+) {2}/gm)].map(([, area]) => area);
    expect(areas).toEqual(["Command", "Memory", "Hooks", "Merging", "Notes", "Agents"]);
    expect(stdout).toMatch(/for Claude Code\n[\s\S]*git ignores 3 files that teammates and new worktrees need/);

    const below = work.sandbox.folder("work/src");
    const second = setUp(below, "--ci", "github");
    expect(second.stderr).toBe("");
    runSuggested(below, second.stdout);
    expect(work.git("status", "--porcelain", "--ignored")).toBe("?? mine.txt");
  });

  test("the commit includes a hook that was renamed", () => {
    const work = new Sandbox().repository();
    work.commit({ ".githooks/pre-push": "#!/usr/bin/env python3\n" });
    work.git("config", "core.hooksPath", ".githooks");
    runSuggested(work, setUp(work).stdout);
    expect(work.git("status", "--porcelain")).toBe("");
  });
});
