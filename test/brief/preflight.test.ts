import { expect, test } from "vitest";
import { healthChecks } from "../../src/brief/parts/stacks.js";
import { brief, start } from "../../src/index.js";
import { runProgram } from "../../src/store/programs.js";
import { Team } from "../support/team.js";

test.each([
  [{ "package.json": '{"scripts":{"test":"x","lint":"y"}}', "yarn.lock": "" }, "yarn run test; yarn run lint"],
  [{ "package.json": '{"scripts":{"test":"echo no test specified"}}' }, ""],
  [{ "pyproject.toml": "[tool.mypy]", "uv.lock": "" }, "uv run pytest -q; uv run mypy ."],
  [{ "go.mod": "", Makefile: "test:\n" }, "go test ./...; go vet ./..."],
  [{ "Cargo.toml": "" }, "cargo test; cargo clippy"],
  [{ "pubspec.yaml": "sdk: flutter" }, "flutter test; flutter analyze"],
  [{ Makefile: "lint := no\ncheck: all\n" }, "make check"],
])("the checks of %j", (files, commands) => {
  const checks = healthChecks((name) => files[name]);
  expect(checks.map(({ command }) => command.join(" ")).join("; ")).toBe(commands);
});

test("pre-flight runs only when asked for, and a failure is reported and blocks nothing", async () => {
  const { work, sandbox } = new Team();
  work.commit({ "go.mod": "module example\n" });
  sandbox.program("go", 'touch ran; [ "$1" = vet ] && exit 0; echo "2 failed, 9 passed"; echo bye; exit 1');
  await brief(work.env);
  await start(work.env);
  await start(work.env, { preflight: true, dryRun: true });
  expect(work.has("ran")).toBe(false);

  const { status, stdout } = work.memnyx("start", "--preflight");
  expect(status).toBe(0);
  expect(stdout).toContain("- Go tests (`go test ./...`): failed. 2 failed, 9 passed\n");
  expect(stdout).toContain("- Go analyser (`go vet ./...`): passed");
});

test("the time limit covers all checks, and a missing tool is no failure of the tests", async () => {
  const { work, sandbox } = new Team();
  work.commit({ "Cargo.toml": "", ".memnyxrc": "brief:\n  preflightSeconds: 0.3\n" });
  sandbox.program("cargo", "sleep 600 & wait");
  const { preflight } = await start(work.env, { preflight: true });
  expect(preflight.map(({ result }) => result)).toEqual(["timed-out", "not-run"]);

  const options = { cwd: work.path, variables: sandbox.variables, timeoutMs: 60_000 };
  expect((await runProgram(["no-such-tool"], options)).ended).toBe("not-installed");
});

test("a project whose lockfile is bun.lockb is checked with bun", () => {
  const files = { "package.json": '{"scripts": {"test": "x"}}', "bun.lockb": "" };
  expect(healthChecks((name) => files[name])).toMatchObject([{ command: ["bun", "run", "test"] }]);
});

test("what pre-flight cannot read calls for no check, though a binary lockfile still names its tool", async () => {
  const { work } = new Team();
  work.write("go.mod/README.md", "A folder, and no module\n");
  work.write("package.json", '{"scripts": {"test": "x"}}');
  work.write("bun.lockb", Buffer.from([0xff, 0xfe, 0]));
  const { preflight } = await start(work.env, { preflight: true, dryRun: true });
  expect(preflight.map(({ command }) => command)).toEqual(["bun run test"]);
});

test("a requirements.txt that is not in UTF-8 still shows a Python project", () => {
  const has = (name) => name === "requirements.txt";
  expect(healthChecks(() => undefined, has)).toMatchObject([{ command: ["pytest", "-q"] }, { stack: "Python" }]);
});
