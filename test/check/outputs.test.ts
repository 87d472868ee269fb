import { symlinkSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { annotation } from "../../src/forge/annotations.js";
import { stepSummary } from "../../src/forge/step-summary.js";
import { check, finalize, recall } from "../../src/index.js";
import { CLI } from "../support/sandbox.js";
import { DIR, record, Team } from "../support/team.js";
import { completeSession, onBranch, withOpenSession } from "./branches.js";
import { gitHubRun, gitLabRun } from "./forges.js";

const run = (clone, ...args) => clone.run(process.execPath, [CLI, "check", ...args], { variables: clone.ci });
const digest = (texts) => ({
  id: "2026-01-01-x-abcdef",
  state: "finalized",
  goal: texts[0],
  entries: texts.map((text) => ({ kind: "decision", text, why: null, done: null })),
});

test("a terminal, JSON, GitHub and GitLab each get the finding in their own form", async () => {
  const { team, path } = await withOpenSession();
  const terminal = run(team.work);
  expect(terminal.status).toBe(1);
  expect(terminal.stdout).toMatch(`error: ${path}:4: Session`);
  expect(terminal.stdout).toMatch(/Failed: checked 1 commit with 1 session against origin\/main\.\n$/);

  const gitHub = gitHubRun(team);
  expect(run(gitHub).stdout).toMatch(
    `::error file=${path},line=4,title=memnyx session-not-finalized::${path}: Session`,
  );
  const [finding] = JSON.parse(run(gitHub, "--json").stdout).findings;
  expect(Object.keys(finding)).toEqual(["rule", "severity", "path", "line", "message", "hint"]);

  const gitLab = gitLabRun(team, { depth: 0 });
  expect(run(gitLab, "--code-quality", "reports/quality.json").status).toBe(1);
  expect(JSON.parse(gitLab.read("reports/quality.json"))).toEqual([
    {
      description: expect.stringContaining("is still open"),
      check_name: "memnyx/session-not-finalized",
      fingerprint: expect.stringMatching(/^[0-9a-f]{32}$/),
      severity: "major",
      location: { path, lines: { begin: 4 } },
    },
  ]);
});

test("the step summary has each session's goal, decisions, pitfalls and follow-ups", async () => {
  const team = onBranch();
  await record(team.work, "The `exp` claim is in seconds", { kind: "pitfall" });
  await record(team.work, "Rotate the keys", { kind: "followup" });
  await record(team.work, "The staging key differs", { kind: "note" });
  await record(team.work, "Ran the tests", { kind: "breadcrumb" });
  const { session } = await completeSession(team.work);
  const clone = gitHubRun(team);
  clone.temporary.write("summary.md", "An earlier command's summary\n");
  expect(run(clone).status).toBe(0);
  const summary = clone.temporary.read("summary.md");
  expect(summary).toMatch(/^An earlier command's summary\n## Memory\n\n### /);
  expect(summary.slice(summary.indexOf("### "))).toBe(
    [
      `### <code>${session}</code>`,
      "**Goal:** Build login",
      "**Outcome:** It works",
      "**Decisions**",
      "- Decision about login<br>*Why:* It is simpler",
      "**Pitfalls**",
      "- The <code>exp</code> claim is in seconds",
      "**Notes**",
      "- The staging key differs",
      "**Follow-ups**",
      "- [ ] Rotate the keys",
      "Passed: checked 2 commits with 1 session against origin/main.\n",
    ].join("\n\n"),
  );
});

test("a notice that nobody can act on is only in the JSON", async () => {
  const team = onBranch();
  await completeSession(team.work);
  team.editOnRemote("main", "b.js", () => "//\n");
  const [gitHub, gitLab] = [gitHubRun(team), gitLabRun(team)];
  for (const clone of [gitHub, gitLab]) {
    expect(run(clone, "--summary", "summary.md", "--code-quality", "quality.json").stdout).toMatch(/^Passed[^\n]*\n$/);
    expect(clone.read("summary.md")).not.toContain("not-judged");
    expect(JSON.parse(clone.read("quality.json"))).toEqual([]);
  }
  expect(JSON.parse(run(gitLab, "--json").stdout).notJudged).toEqual(["session-missing", "merge-conflict"]);

  const shallow = gitHubRun(team, { depth: 1 });
  expect(run(shallow)).toMatchObject({ status: 3, stdout: expect.stringMatching(/^::notice .*fetch-depth: 0/) });
  expect(shallow.temporary.read("summary.md")).toMatch(/Cannot tell[\s\S]*fetch-depth/);
});

test("memory text stays text in the summary", () => {
  const texts = [
    "<img src=x> </code><script>a</script> <!-- hidden",
    "![a](https://example.com/a.png) [b](c) <https://example.com>",
    "# heading | a | b | ~~c~~ *d* _e_ &amp; \\",
    "1. `<b>` and ``` and $x$",
    "- [x] @someone :tada:",
    "---",
  ];
  const markdown = new MarkdownIt({ html: true });
  const html = markdown.render(stepSummary("Passed", [], [digest(texts)]));
  expect(new Set(html.match(/(?<=<)\w+/g))).toEqual(new Set(["h2", "h3", "p", "strong", "code", "ul", "li"]));
  const items = [...html.matchAll(/<li>(.*)<\/li>/g)].map(([, item]) => item.replaceAll(/<\/?code>/g, "`"));
  expect(items).toEqual(texts.map(markdown.utils.escapeHtml));
});

test("the summary stays under GitHub's limit, and says what it left out", () => {
  const summary = stepSummary("Passed", [], [digest(Array(2000).fill("é".repeat(900)))]);
  expect(Buffer.byteLength(summary)).toBeLessThan(1024 * 1024);
  expect(summary).toMatch(/\nPassed\n\n\d+ more lines did not fit/);
});

test("a file's name cannot become a workflow command or a line of the log", async () => {
  const finding = { rule: "r", severity: "notice", path: "a,b:c%\n", line: null, message: "50%\r\n::x::", hint: "" };
  expect(annotation(finding)).toBe("::notice file=a%2Cb%3Ac%25%0A,title=memnyx r::a,b:c%25%0A: 50%25%0D%0A::x::");

  const team = onBranch();
  team.work.write(`${DIR}/a\n::stop-commands::x\u001b[2J.md`, "<<<<<<< ours\n");
  team.work.commitAll();
  const clone = gitHubRun(team);
  for (const format of ["github", "text"]) {
    const { status, stdout } = run(clone, "--format", format);
    expect(status).toBe(1);
    expect(stdout).not.toMatch(/^\s*::stop/m);
    expect(stdout).not.toContain("\u001b");
  }
});

test("a report is not written through a link that the branch supplies", () => {
  const team = onBranch();
  const outside = team.sandbox.folder("outside");
  outside.write("precious", "As it was");
  symlinkSync(outside.file("precious"), team.work.file("report"));
  for (const flag of ["--summary", "--code-quality"]) {
    expect(run(team.work, flag, "report")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("symbolic link"),
    });
  }
  expect(outside.read("precious")).toBe("As it was");
});

test("code in double backticks is one span in the summary", () => {
  const html = new MarkdownIt({ html: true }).render(stepSummary("Passed", [], [digest(["Run ``echo `date` now``"])]));
  expect(html).toContain("<li>Run <code>echo `date` now</code></li>");
});

test("a typed item that the branch replaces is shown, though another text has its id after `uuid=`", async () => {
  const team = new Team();
  const { work } = team;
  work.commit({ [`${DIR}/MEMORY.md`]: "## Decisions\n\n- Keys rotate daily\n" });
  work.git("push", "-q");
  work.git("switch", "-qc", "feat");
  const [{ id }] = (await recall(work.env)).entries;
  await record(work, `The job with uuid=${id} rotates keys weekly`, { supersedes: [id] });
  await finalize(work.env);
  const clone = gitHubRun(team);
  const { revisited } = await check(clone.envWith({ variables: clone.ci }));
  expect(revisited).toMatchObject([{ id, text: "Keys rotate daily" }]);
});
