import { spawn, spawnSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { createEnv } from "../../src/index.js";

export const PROJECT = resolve(import.meta.dirname, "../..");
/** The package under test: this build, or an installed one. */
export const PACKAGE = process.env.INSTALLED_PACKAGE ?? PROJECT;
export const CLI = join(PACKAGE, "dist/cli.cjs");

/** A folder with its own HOME and git config, removed when the test ends. Nothing of the real user gets in. */
export class Sandbox {
  root = realpathSync(mkdtempSync(join(tmpdir(), "memnyx-")));
  home = join(this.root, "home");
  /** First on PATH, for stand-in programs. */
  bin = join(this.root, "bin");
  variables: Record<string, string> = {
    HOME: this.home,
    PATH: [this.bin, dirname(process.execPath), process.env.PATH].join(delimiter),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: this.root,
    GIT_EDITOR: "true",
    LANG: "C.UTF-8",
    // Lets one run of the suite cover another ref storage.
    ...(process.env.GIT_DEFAULT_REF_FORMAT && { GIT_DEFAULT_REF_FORMAT: process.env.GIT_DEFAULT_REF_FORMAT }),
  };

  constructor({ keep = false } = {}) {
    this.folder("home").write(
      ".gitconfig",
      "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n" +
        "[advice]\ndetachedHead = false\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nfsync = none\n",
    );
    // A real gh must never be asked.
    this.program("gh", "echo 'no pull requests found for branch' >&2; exit 1");
    if (!keep) onTestFinished(() => this.remove());
  }

  remove() {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  folder(name) {
    const path = join(this.root, name);
    mkdirSync(path, { recursive: true });
    return new Folder(this, path);
  }

  /** Puts a shell script on PATH. */
  program(name, script) {
    this.folder("bin").script(name, script);
  }

  /** A repository with one commit and no remote. */
  repository(name = "work", ...initFlags) {
    const folder = this.folder(name);
    folder.git("init", "-q", ...initFlags);
    folder.commit({ "README.md": "# Project\n" }, "Start the project");
    return folder;
  }

  clone(source, name, ...flags) {
    this.folder(".").git("clone", "-q", ...flags, source.path ?? source, name);
    return this.folder(name);
  }
}

export class Folder {
  sandbox: Sandbox;
  path: string;

  constructor(sandbox, path) {
    this.sandbox = sandbox;
    this.path = path;
  }

  /** For calling an operation in this process. */
  get env() {
    return this.envWith({});
  }

  envWith({ variables = {}, ...overrides }) {
    return createEnv({ cwd: this.path, variables: { ...this.sandbox.variables, ...variables }, ...overrides });
  }

  /** Never throws. `output` is stdout and stderr together. */
  run(program, args = [], { input = "", variables = {} } = {}) {
    const env = { ...this.sandbox.variables, ...variables };
    const result = spawnSync(program, args, { cwd: this.path, env, input, encoding: "utf8", maxBuffer: 2 ** 28 });
    const { status, stdout, stderr } = result;
    return { status, stdout, stderr, output: `${stdout}${stderr}${result.error ?? ""}` };
  }

  /** Like `run`, without waiting: for races. */
  start(program, args = [], { variables = {} } = {}) {
    const child = spawn(program, args, { cwd: this.path, env: { ...this.sandbox.variables, ...variables } });
    const seen = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].on("data", (chunk) => {
        seen[name] += chunk;
      });
    }
    const done = new Promise((finish) => child.on("close", (status) => finish({ status, ...seen })));
    return { child, done };
  }

  tryGit(...args) {
    return this.run("git", args);
  }

  git(...args) {
    const result = this.tryGit(...args);
    if (result.status !== 0) throw new Error(`git ${args.join(" ")} failed:\n${result.output}`);
    return result.stdout.trimEnd();
  }

  /** The built command line. */
  memnyx(...args) {
    return this.run(process.execPath, [CLI, ...args]);
  }

  json(...args) {
    return JSON.parse(this.memnyx("--json", ...args).stdout);
  }

  file(name) {
    return join(this.path, name);
  }

  has(name) {
    return existsSync(this.file(name));
  }

  read(name) {
    return readFileSync(this.file(name), "utf8");
  }

  write(name, content) {
    mkdirSync(dirname(this.file(name)), { recursive: true });
    writeFileSync(this.file(name), content);
  }

  edit(name, change) {
    this.write(name, change(this.read(name)));
  }

  script(name, body) {
    this.write(name, `#!/bin/sh\n${body}\n`);
    chmodSync(this.file(name), 0o755);
  }

  /** Writes and commits these files only. Returns the commit's id. */
  commit(files, message = `Change ${Object.keys(files).join(", ")}`) {
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    this.git("add", "--", ...Object.keys(files));
    this.git("commit", "-q", "-m", message, "--", ...Object.keys(files));
    return this.git("rev-parse", "HEAD");
  }

  commitAll(message = "Commit everything") {
    this.git("add", "-A");
    this.git("commit", "-q", "-m", message);
    return this.git("rev-parse", "HEAD");
  }

  /** A linked worktree beside this one, on a new branch. */
  worktree(branch, start = "HEAD", name = branch.replaceAll("/", "-")) {
    this.git("worktree", "add", "-q", "-b", branch, join(this.sandbox.root, name), start);
    return this.sandbox.folder(name);
  }
}
