import { readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { claudeMemoryOf } from "../../src/agents/claude-memory.js";
import { reconcile } from "../../src/index.js";
import { CLI, Sandbox } from "../support/sandbox.js";
import { TOKEN } from "../support/team.js";
import { ARCHIVE, apply, at, claudeFolder, outcomes, projectWith, STATUS, STATUS_FILE } from "./support.js";

const TICK = { items: [{ text: "Add rate limits", done: true }] };
const TICKED = STATUS.replace("[ ] Add", "[x] Add");
const shop = (files = {}) => projectWith({ [STATUS_FILE]: STATUS, ...files }, { optedIn: false });

/** Accepts, after someone else has had their turn. */
function after(meanwhile) {
  const approve = () => {
    meanwhile();
    return true;
  };
  return { yes: false, approve };
}

test("without a terminal it writes only with --yes, and the summary's command undoes it", () => {
  const work = shop({ "patch.json": `\uFEFF${JSON.stringify(TICK)}\r\n` });
  const args = ["reconcile", STATUS_FILE, "--patch", "patch.json"];
  const { stdout } = work.memnyx(...args);
  expect(stdout).toContain("-- [ ] Add rate limits\n+- [x] Add rate limits\n");
  expect(stdout).toMatch(/Size: 19 -> 19 lines[\s\S]*--yes/);
  expect(outcomes(work.json(...args, "--yes", "--dry-run"))).toEqual([`${STATUS_FILE} proposed`]);
  expect(work.git("status", "--porcelain", "--ignored")).toBe("");

  const summary = work.memnyx(...args, "--yes").stdout;
  expect(work.read(STATUS_FILE)).toBe(TICKED);
  work.run("sh", ["-c", /Undo: (.*)/.exec(summary)[1]]);
  expect(work.read(STATUS_FILE)).toBe(STATUS);
  expect(work.has(".git/memnyx")).toBe(false);
});

test.each([
  ['{"items": [{"text": "a"},\n{"text": 3}]}', "`items.1.text` must be text"],
  ['{\n"items" []}', "Standard input:2 is not valid JSON (colon expected)"],
  ['{"items": [{"text": "a", "text": "b"}]}', "`items.0.text` is given twice"],
  ["", "not valid JSON"],
])("the patch %j is a usage error and writes nothing", (input, message) => {
  const work = shop();
  const result = work.run(process.execPath, [CLI, "reconcile", STATUS_FILE, "--patch", "-", "--yes"], { input });
  expect([result.status, work.read(STATUS_FILE)]).toEqual([2, STATUS]);
  expect(result.stderr).toContain(message);
});

test("an edit made meanwhile is merged, and archived", async () => {
  const work = shop();
  const edit = (text) => text.replace("Node 20", "Node 22");
  const result = await apply(
    work,
    STATUS_FILE,
    TICK,
    after(() => work.edit(STATUS_FILE, edit)),
  );
  expect(work.read(STATUS_FILE)).toBe(edit(TICKED));
  expect(work.read(result.files[0].archive)).toBe(edit(STATUS));
});

test.each([
  [
    "the same item",
    { items: [{ text: "Limit by IP", match: "Add rate limits" }] },
    "Add rate limits",
    "Add rate limits by user",
  ],
  ["the Status", { status: ["The beta is open"] }, "beta is closed", "beta is cancelled"],
])("an edit to %s meanwhile stands, and ours is refused", async (_, patch, from, to) => {
  const work = shop();
  const theirs = STATUS.replace(from, to);
  const result = await apply(
    work,
    STATUS_FILE,
    patch,
    after(() => work.write(STATUS_FILE, theirs)),
  );
  expect(outcomes(result)).toEqual([`${STATUS_FILE} refused`]);
  expect(work.read(STATUS_FILE)).toBe(theirs);
});

test("a file that appears meanwhile is not overwritten, nor its number used again", async () => {
  const work = shop({ "docs/decisions/0001-a.md": "# A\n" });
  const bootstrap = await apply(
    work,
    "PROJECT_MEMORY.md",
    {},
    after(() => work.write("PROJECT_MEMORY.md", "Theirs\n")),
  );
  expect([outcomes(bootstrap), work.read("PROJECT_MEMORY.md")]).toEqual([["PROJECT_MEMORY.md refused"], "Theirs\n"]);
  const patch = { items: [{ text: "Use Redis", kind: "decision" }] };
  const record = await apply(
    work,
    undefined,
    patch,
    after(() => work.write("docs/decisions/0002-b.md", "# B\n")),
  );
  expect(outcomes(record)).toEqual(["docs/decisions/0002-use-redis.md refused"]);
});

test("runs at the same time each keep their item", async () => {
  const work = shop();
  const numbers = [1, 2, 3, 4];
  for (const n of numbers) work.write(`${n}.json`, JSON.stringify({ items: [{ text: `Ship part ${n}` }] }));
  const start = (n) => work.start(process.execPath, [CLI, "reconcile", STATUS_FILE, "--patch", `${n}.json`, "--yes"]);
  await Promise.all(numbers.map((n) => start(n).done));
  expect(
    work
      .read(STATUS_FILE)
      .match(/(?<=Ship part )\d/g)
      .sort(),
  ).toEqual(numbers.map(String));
});

test("the newest 30 versions are kept, even of one second, and other files stay", async () => {
  const work = new Sandbox().folder("plain");
  work.write("TODO.md", "## TODO\n");
  work.write(`${ARCHIVE}/OTHER_20200101_000000.md`, "");
  for (let n = 1; n <= 33; n++) await apply(work, "TODO.md", { items: [{ text: `Ship part ${n}` }] });
  const [other, ...versions] = readdirSync(work.file(ARCHIVE)).sort();
  expect([other, versions.length]).toEqual(["OTHER_20200101_000000.md", 30]);
  expect(work.read(`${ARCHIVE}/${versions[0]}`)).toMatch(/part 3\n$/);
});

test("it warns when git does not ignore the archive, and when a file outgrows its advice", async () => {
  expect((await apply(shop(), STATUS_FILE, TICK)).warnings).toEqual([]);
  const work = shop({ ".gitignore": "", [STATUS_FILE]: STATUS + "\nMore.\n".repeat(40) });
  expect((await apply(work, STATUS_FILE, TICK)).warnings.join("\n")).toMatch(
    /\.gitignore: \/batch_logs[\s\S]*99 lines/,
  );
});

test.each(["home", "home/Desktop", "home/Downloads"])(
  "%s is refused as a root, and a folder in it is not",
  async (name) => {
    const sandbox = new Sandbox();
    await expect(apply(sandbox.folder(name), "PROJECT_MEMORY.md")).rejects.toMatchObject({ code: "unsafe-path" });
    expect(outcomes(await apply(sandbox.folder(`${name}/paper`), "PROJECT_MEMORY.md"))).toEqual([
      "PROJECT_MEMORY.md written",
    ]);
  },
);

test("outside git it asks first, even for the volatile sections", async () => {
  const work = new Sandbox().folder("paper");
  const text = "# Project Memory: Paper\n\n## Open Questions / Blockers\n\n- Which sample?\n";
  work.write("PROJECT_MEMORY.md", text);
  const options = { file: "PROJECT_MEMORY.md", patch: { items: [{ text: "Which years?", kind: "question" }] } };
  expect(outcomes(await reconcile(at(work), options))).toEqual(["PROJECT_MEMORY.md proposed"]);
  await reconcile(at(work), { ...options, approve: ({ type }) => type !== "outside-git" });
  expect(work.read("PROJECT_MEMORY.md")).toBe(text);
  await reconcile(at(work), { ...options, approve: ({ type }) => type === "outside-git" });
  expect(work.read("PROJECT_MEMORY.md")).toBe(`${text}- Which years?\n`);
});

test("what it must not write is refused with the cause", async () => {
  const work = shop({
    ".claude/memory/feedback_tests.md": "- a\n",
    "notes.md": "---\nname: Me\ndescription: a: b\ntype: user\n---\n",
    "wide.md": Buffer.from("\uFEFF## TODO\n", "utf16le"),

    "pasted.md": "## TODO\n\n-\u00A0a\n",
    "open.md": "## TODO\n\n```\n",
    "torn.md": "## TODO\n\n<<<<<<< ours\n- a\n=======\n- b\n>>>>>>> theirs\n",
    "docs/user_guide.md": "---\ntype: reference\n---\n",
  });
  work.sandbox.folder("elsewhere").write("TODO.md", STATUS);
  symlinkSync("../elsewhere", work.file("linked"));
  claudeFolder(work).write("reference_api.md", "- a\n");
  const refusals = {
    ".claude/memory/feedback_tests.md": "never touches",
    "notes.md": "never touches",
    [claudeFolder(work).file("reference_api.md")]: "never touches",
    "wide.md": "not valid UTF-8",
    "pasted.md": "pasted.md:3 has a no-break space",
    "open.md": "open.md:3 opens a code fence",
    "torn.md": "torn.md:3 holds conflict markers",
    "linked/TODO.md": "symbolic link",
    "../elsewhere/TODO.md": "outside the project",
    "docs/PROJECT_MEMORY.md": "does not exist",
    "missing.md": "does not exist",
    ".gitignore": "not a Markdown file",
  };
  for (const [file, cause] of Object.entries(refusals))
    await expect(apply(work, file, TICK), file).rejects.toThrow(cause);
  await expect(apply(work, STATUS_FILE, { status: [`The key is ${TOKEN}`] })).rejects.toMatchObject({ code: "secret" });
  expect(work.git("diff", "--name-only")).toBe("");
  expect(outcomes(await apply(work, "docs/user_guide.md", TICK))).toEqual(["docs/user_guide.md written"]);
});

test("an archive folder that is a link is not followed", async () => {
  const work = shop();
  const elsewhere = work.sandbox.folder("elsewhere");
  symlinkSync(elsewhere.path, work.file("batch_logs"));
  await expect(apply(work, STATUS_FILE, TICK)).rejects.toThrow("symbolic link");
  expect([readdirSync(elsewhere.path), work.read(STATUS_FILE)]).toEqual([[], STATUS]);
});

test("a repository with no commit yet has a status too", async () => {
  const work = new Sandbox().folder("new");
  work.git("init", "-q");
  work.write(STATUS_FILE, STATUS);
  work.write("a.js", "");
  await apply(work, STATUS_FILE, { status: ["Just begun"] });
  expect(work.read(STATUS_FILE)).toContain("Branch `main`, 1 uncommitted file");
});

test("outside git, `yes: false` still asks", async () => {
  const work = new Sandbox().folder("paper");
  const options = { file: "PROJECT_MEMORY.md", yes: false, approve: () => true };
  expect(outcomes(await reconcile(at(work), options))).toEqual(["PROJECT_MEMORY.md written"]);
});

test("the folder that USERPROFILE names is refused as a root when HOME is empty", async () => {
  const profile = new Sandbox().folder("profile");
  const env = profile.envWith({ variables: { HOME: "", USERPROFILE: profile.path } });
  await expect(reconcile(env, { file: "PROJECT_MEMORY.md", yes: true })).rejects.toMatchObject({ code: "unsafe-path" });
});

test("a `~` in Claude Code's memory setting is USERPROFILE where there is no HOME", () => {
  const sandbox = new Sandbox();
  const profile = sandbox.folder("profile");
  profile.write(".claude/settings.json", '{"autoMemoryDirectory": "~/notes"}');
  expect(claudeMemoryOf(sandbox.folder("shop").path, { USERPROFILE: profile.path }).folder).toBe(profile.file("notes"));
});
