import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { recall, remember } from "../../src/index.js";
import { CLI } from "../support/sandbox.js";
import { record, Team } from "../support/team.js";

// What Windows and macOS do differently, played on this system.

/** Stands in for Node behind MSYS2's shell, which rewrites what looks like a path in arguments and variables. */
function behindMsys(work) {
  const script = `
case $MEMNYX_PLACES in /*) MEMNYX_PLACES=$(echo "$MEMNYX_PLACES" | sed '2,3s|^|/c|') ;; esac
entry=$1; shift
for argument; do
  shift
  case $MSYS2_ARG_CONV_EXCL:$argument in :/*) argument="C:/Git$argument" ;; esac
  set -- "$@" "$argument"
done
exec "${process.execPath}" "$entry" "$@"`;
  work.sandbox.program("msys-node", script);
  work.write(".git/memnyx/runtime/node-path", `${join(work.sandbox.bin, "msys-node")}\n`);
}

test("under MSYS2, hooks find the clone and a text that starts with a slash is stored as it is", () => {
  const { work, sandbox } = new Team({ hooks: true });
  behindMsys(work);
  const linked = work.worktree("linked");
  expect(work.tryGit("switch", "-c", "feat").stderr).toContain("opened session");
  expect(
    linked
      .json("status", "--all")
      .sessions.map(({ branch }) => branch)
      .sort(),
  ).toEqual(["feat", "linked"]);

  sandbox.program("gh", `echo "\${MSYS2_ARG_CONV_EXCL-unset}" >"$HOME/seen"; exit 4`);
  const { path } = JSON.parse(work.git("memnyx", "--json", "remember", "/api/users returns 404"));
  expect(work.read(path)).toMatch(/ \/api\/users returns 404/);
  expect(sandbox.folder("home").read("seen")).toBe("unset\n");
});

test.each(["EPERM", "EBUSY", "EACCES"])("a file that is in use (%s) is replaced or deleted a moment later", (code) => {
  const { work, sandbox } = new Team();
  work.git("switch", "-qc", "feat");
  const inUse = `
const fs = require("node:fs");
let calls = 0;
for (const name of ["renameSync", "rmSync"]) {
  const original = fs[name];
  fs[name] = (path, ...rest) => {
    if (!rest[0]?.recursive && !path.includes(".compiled") && ++calls % 3) throw Object.assign(new Error("in use"), { code: "${code}" });
    return original(path, ...rest);
  };
}`;
  sandbox.folder("home").write("in-use.cjs", inUse);
  const run = (...args) => work.run(process.execPath, ["-r", join(sandbox.home, "in-use.cjs"), CLI, ...args]);
  expect(run("remember", "Anything")).toMatchObject({ status: 0, stderr: "" });
  expect(run("finalize")).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringContaining("Delivery: committed"),
  });
  expect(work.has(".git/memnyx/lock")).toBe(false);
});

test("a path through a linked folder is taken from the top of the work tree", async () => {
  const { work, sandbox } = new Team();
  work.commit({ "src/a.ts": "a\n" });
  symlinkSync(sandbox.root, join(sandbox.home, "tmp"));
  symlinkSync(work.file("src"), join(sandbox.home, "src"));
  symlinkSync(sandbox.home, work.file("out"));
  const linked = join(sandbox.home, "tmp/work");
  const stored = [
    [`${linked}/src/a.ts:1-2`, "src/a.ts:1-2"],
    [`${linked}/src/a.ts#Client.refresh`, "src/a.ts#Client.refresh"],
    [`${linked}/src/`, "src/"],
    [`${linked}/src/deleted.ts`, "src/deleted.ts"],
    [`${linked}/out/.gitconfig`, "out/.gitconfig"],
    [join(sandbox.home, "src/a.ts"), "src/a.ts"],
    ["/api/users", "/api/users"],
  ];
  const { id } = await record(work, "Cited", { evidence: stored.map(([given]) => given) });
  const { entries } = await recall(work.env, { paths: [`${linked}/src/a.ts`] });
  expect(entries).toMatchObject([{ id, evidence: stored.map(([, expected]) => expected) }]);
  const { path } = await remember(work.envWith({ cwd: `${linked}/src` }), { text: "Nearby", evidence: ["a.ts:1"] });
  expect(work.read(path)).toMatch(/src\/a\.ts:1(?!-)/);
});
