import { existsSync } from "node:fs";
import type { Env } from "../env.js";
import { MemnyxError, systemCode } from "../errors.js";
import { runWithInput } from "../store/standard-input.js";

export interface GitOptions {
  input?: string | Buffer;
  variables?: Record<string, string | undefined>;
  timeoutMs?: number;
  /** Lets the repository's hooks run. Only a push that the user asked for should. */
  hooks?: boolean;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

/** The one door to git. */
export interface Git {
  /** The folder that it runs in. */
  cwd: string;
  /** Standard output, less its last newline. Throws when git fails. */
  run(args: readonly string[], options?: GitOptions): string;
  /** For a question that git answers with its exit status: undefined when it fails. */
  ask(args: readonly string[], options?: GitOptions): string | undefined;
  bytes(args: readonly string[], options?: GitOptions): Buffer;
  attempt(args: readonly string[], options?: GitOptions): GitResult;
  /** Like `run`, while the caller goes on: for a slow question whose answer is not needed yet. */
  runLater(args: readonly string[], timeoutMs?: number): Promise<string>;
}

/** As much of git as a question about commits needs. */
export interface CommitReader {
  ask(args: readonly string[]): string | undefined;
}

// What `git rev-parse --local-env-vars` lists, less the config variables, which are the user's choice and not a
// place. A hook inherits these, and they would aim our commands at the wrong worktree or index.
const REPOSITORY_VARIABLES = [
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_COMMON_DIR",
  "GIT_CONFIG",
  "GIT_DIR",
  "GIT_GRAFT_FILE",
  "GIT_IMPLICIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_INTERNAL_SUPER_PREFIX",
  "GIT_NO_REPLACE_OBJECTS",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
  "GIT_REPLACE_REF_BASE",
  "GIT_SHALLOW_FILE",
  "GIT_WORK_TREE",
];
const OUTPUT_CHANGING_VARIABLES = [
  "GIT_DIFF_OPTS",
  "GIT_EXTERNAL_DIFF",
  "GIT_GLOB_PATHSPECS",
  "GIT_ICASE_PATHSPECS",
  "GIT_LITERAL_PATHSPECS",
  "GIT_NOGLOB_PATHSPECS",
  "GIT_REFLOG_ACTION",
];

const PINNED_CONFIG = [
  "core.quotePath=false",
  "core.fsmonitor=false", // would start a daemon
  "core.safecrlf=false", // a warning about line endings must not fail a commit
  "submodule.recurse=false",
  "log.showSignature=false", // would put lines of its own into the log
  "log.follow=false",
  "i18n.logOutputEncoding=UTF-8",
];

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 1024 ** 3;

// These write no ref and no index (`status` only because optional locks are off), so they fire no hook.
const READING_COMMANDS = new Set([
  "cat-file",
  "check-attr",
  "check-ignore",
  "check-ref-format",
  "commit-tree",
  "config",
  "diff-tree",
  "for-each-ref",
  "grep",
  "hash-object",
  "log",
  "ls-files",
  "ls-remote",
  "ls-tree",
  "merge-base",
  "merge-file",
  "remote",
  "rev-list",
  "rev-parse",
  "status",
  "symbolic-ref",
  "var",
  "version",
  "worktree",
]);
/** Holds "false" for `--config-env`, which unlike `-c` takes a key that has "=" in it. */
const FALSE_VARIABLE = "MEMNYX_FALSE";

export function withoutRepositoryVariables(variables: Env["variables"]): Record<string, string | undefined> {
  const dropped = [...REPOSITORY_VARIABLES, ...OUTPUT_CHANGING_VARIABLES];
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !dropped.includes(name)));
}

export function gitIn(cwd: string, variables: Env["variables"]): Git {
  const env = {
    ...withoutRepositoryVariables(variables),
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    [FALSE_VARIABLE]: "false",
  };
  let configuredHooks: string[] | undefined;

  /** Since 2.54, git also runs hooks that the config names, whatever `core.hooksPath` is. Each has its own switch. */
  function withoutHooks(): string[] {
    const list = ["config", "-z", "--name-only", "--get-regexp", String.raw`^hook\..+\.event$`];
    configuredHooks ??= [...new Set(fields(attempt(list).stdout.toString(), "\0"))];
    const switches = configuredHooks.map((key) => `--config-env=${key.replace(/event$/, "enabled")}=${FALSE_VARIABLE}`);
    return ["-c", "core.hooksPath=/dev/null", ...switches];
  }

  function withPinnedConfig(args: readonly string[], hooks = false): string[] {
    const mayRunAsIs = hooks || READING_COMMANDS.has(args[0] ?? "");
    return [...PINNED_CONFIG.flatMap((setting) => ["-c", setting]), ...(mayRunAsIs ? [] : withoutHooks()), ...args];
  }

  function attempt(args: readonly string[], options: GitOptions = {}): GitResult {
    const result = runWithInput("git", withPinnedConfig(args, options.hooks), options.input ?? "", {
      cwd,
      env: { ...env, ...options.variables },
      timeout: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    const code = systemCode(result.error);
    if (code === "ENOENT")
      throw new MemnyxError("git", "git is not on PATH.", "Install git 2.39 or later.", result.error);
    if (result.error) {
      const reason = code === "ETIMEDOUT" ? "took too long" : `could not run: ${result.error.message}`;
      throw new MemnyxError("git", `git ${args[0]} ${reason}.`, "Run the command again.", result.error);
    }
    return { status: result.status ?? 128, stdout: result.stdout, stderr: result.stderr.toString() };
  }

  function bytes(args: readonly string[], options?: GitOptions): Buffer {
    const result = attempt(args, options);
    if (result.status !== 0) throw gitFailure(args, result);
    return result.stdout;
  }

  const text = (output: Buffer): string => output.toString().replace(/\n$/, "");

  function runLater(args: readonly string[], timeout = DEFAULT_TIMEOUT_MS): Promise<string> {
    const { execFile } = process.getBuiltinModule("node:child_process");
    const options = { cwd, env, encoding: "buffer", timeout, maxBuffer: MAX_OUTPUT_BYTES } as const;
    return new Promise((resolve, reject) => {
      execFile("git", withPinnedConfig(args), options, (error, stdout, stderr) => {
        if (error) reject(gitFailure(args, { status: 128, stdout, stderr: stderr.toString() || error.message }));
        else resolve(text(stdout));
      });
    });
  }

  return {
    cwd,
    runLater,
    attempt,
    bytes,
    run: (args, options) => text(bytes(args, options)),
    ask(args, options) {
      const result = attempt(args, options);
      return result.status === 0 ? text(result.stdout) : undefined;
    },
  };
}

/** A partial clone would otherwise fetch what it lacks, and write it to .git. */
export function gitWithoutFetching(cwd: string, variables: Env["variables"]): Git {
  return gitIn(cwd, { ...variables, GIT_NO_LAZY_FETCH: "1" });
}

export function gitFailure(args: readonly string[], { stderr }: GitResult): MemnyxError {
  const lines = stderr.trim().split("\n");
  const reason = lines.findLast((line) => /^(fatal|error):/.test(line)) ?? lines[0];
  const verb = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  const message = `git ${verb} failed: ${reason}`;
  // git leaves no lock of its own behind, so one that it names and that is there is another process's.
  if (existsSync(/\/[^'\n]+\.lock\b/.exec(stderr)?.[0] ?? "")) {
    return new MemnyxError("busy", message, "Wait for the other git command to end, then run this one again.");
  }

  return new MemnyxError("git", message, "Mend what git reports, then run the command again.");
}

/** Splits output into its lines, or its `-z` fields. */
export function fields(output: string | undefined, separator: "\n" | "\0" = "\n"): string[] {
  return (output ?? "").split(separator).filter(Boolean);
}
