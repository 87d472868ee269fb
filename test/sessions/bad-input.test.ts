import { expect, test } from "vitest";
import { finalize, status } from "../../src/index.js";
import { CLI, Sandbox } from "../support/sandbox.js";
import { record, Team, TOKEN } from "../support/team.js";

/** The cause and the next step, on two lines and with no stack trace. */
function expectRefusal(result, status, cause, next) {
  expect(result).toMatchObject({ status, stdout: "" });
  const [first, second, ...rest] = result.stderr.trimEnd().split("\n");
  expect(first).toMatch(cause);
  expect(second).toMatch(next);
  expect(rest).toEqual([]);
}

test.each(["init", "uninstall", "doctor", "start", "checkpoint", "finalize", "abandon", "status", "rescue", "fold"])(
  "%s outside a repository",
  (command) =>
    expectRefusal(new Sandbox().folder("plain").memnyx(command), 1, /not in the work tree of a git/, /git init/),
);

test("a repository that has not opted in", () => {
  const work = new Sandbox().repository();
  expectRefusal(work.memnyx("remember", "x"), 1, /has no docs\/agent-sessions/, /init/);
  expect(work.has(".git/memnyx")).toBe(false);
});

test.each([
  ["prePush: maybe\n", /\.memnyxrc: `prePush` must be one of rescue, warn, strict/],
  ["gh:\n  timeout: 3\n", /\.memnyxrc: `gh.timeout` is not a known key/],
  ["dir: ../elsewhere\n", /\.memnyxrc: `dir` must be a folder inside/],
  ['{ "fold": ', /\.memnyxrc cannot be parsed/],
  [Buffer.from("\uFEFFfold: auto\n", "utf16le"), /\.memnyxrc is not valid UTF-8/],
])("a malformed config (%#)", (text, cause) => {
  const { work } = new Team();
  work.write(".memnyxrc", text);
  expectRefusal(work.memnyx("status"), 1, cause, /Correct|Save/);
});

test.each([
  ["state: open", "state: done", /memory\.md: `state` must be one of/],
  ["state: open", "state: [open", /memory\.md: the marker is not valid YAML/],
  ["format: 1", "format: 2", /has format 2/],
  ["---\n", "", /the marker is missing/],
  ["## Key Decisions", "```\n## Key Decisions", /hides entry/],
])("a session file where %s became %s is left alone, and works again once mended", async (good, bad, cause) => {
  const { work } = new Team();
  const { path } = await record(work, "Safe");
  const mended = `${work.read(path)}\n- Typed by hand\n`;
  const broken = mended.replace(good, bad);
  work.write(path, broken);
  expectRefusal(work.memnyx("remember", "More"), 1, cause, /\w/);
  expect(work.read(path)).toBe(broken);
  expect((await status(work.env)).warnings.join()).toMatch(cause);
  work.write(path, mended);
  expect((await finalize(work.env)).entries).toBe(2);
});

test.each(["merge", "rebase", "cherry-pick"])("finalize during a %s", async (operation) => {
  const { work } = new Team();
  work.commit({ "README.md": "main\n" });
  work.git("switch", "-qc", "feat", "HEAD^");
  work.commit({ "README.md": "feat\n" });
  await record(work, "Safe");
  work.tryGit(operation, "main");
  expectRefusal(work.memnyx("finalize"), 1, new RegExp(`A ${operation} is in progress on feat`), /--abort/);
  work.git(operation, "--abort");
  expect((await finalize(work.env)).entries).toBe(1);
});

test("unknown ids and bad usage", () => {
  const { work } = new Team();
  for (const command of [
    ["rescue", "nope"],
    ["abandon", "nope"],
    ["start", "--resume", "nope"],
    ["remember", "x", "--session", "nope"],
  ]) {
    expectRefusal(work.memnyx(...command), 1, /There is no session "nope"/, /status --all/);
  }
  expectRefusal(work.memnyx("remember", "x", "--supersedes", "nope"), 1, /There is no entry nope/, /recall/);
  expectRefusal(work.memnyx("rescue", "--onto", "nope"), 1, /There is no branch nope/, /git branch/);
  expectRefusal(work.memnyx("remember", "x", "--kind", "idea"), 2, /not a kind/, /decision/);
  expectRefusal(work.memnyx("remember", " "), 2, /no text/, /standard input/);
  expectRefusal(work.memnyx("remember"), 2, /missing required argument/, /help remember/);
  expectRefusal(work.memnyx("hook", "nope"), 1, /no hook/, /help hook/);
  expect(work.json("finalize")).toEqual({
    error: { code: "no-session", message: expect.any(String), hint: expect.any(String) },
  });
  expect(work.git("status", "--porcelain")).toBe("");
});

test("memory text stays text in a terminal and in a CI log", async () => {
  const { work } = new Team();
  const text = "Colours \u001b[31mred\u009b and ##[error]forged";
  await record(work, text);
  for (const flags of [[], ["--json"]])
    expect(work.memnyx("recall", "colours", ...flags).stdout).not.toMatch(/[^\P{Cc}\n]|##\[/u);
  expect(work.json("recall", "colours").entries[0].text).toBe(text);
});

test("a secret is refused, unechoed, and stored nowhere", () => {
  const { work } = new Team();
  const result = work.run(process.execPath, [CLI, "remember", "-"], { input: `The token is ${TOKEN}\n` });
  expectRefusal(result, 1, /looks like a secret \(github\)/, /secrets\.allow/);
  expect(result.output).not.toContain(TOKEN);
  expect(work.run("grep", ["-rl", TOKEN, "."]).stdout).toBe("");
});
