import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { withoutDashes } from "../../src/curation/document/wording.js";
import { factsIn } from "../../src/curation/files/project-facts.js";
import { utcMinute } from "../../src/text/time.js";
import { record, TOKEN } from "../support/team.js";
import { ARCHIVE, apply, NOW, outcomes, projectWith } from "./support.js";

const FILE = "PROJECT_MEMORY.md";
const THEN = "2026-01-01 09:00 UTC";
const MEMORY = `# Project Memory: Rates

<!-- Last updated: ${THEN} -->
<!-- Last verified: ${THEN} (paths and references cross-checked) -->

## Research Question / Goal
Do rates move rents?

## Project Identity
- **Status**: Active
- **Lead**: Test

## Key Decisions
- Use county data: it is finer, dated 2026-01 (see \`code/load.do\`)

## Directory Structure
\`\`\`
code/
\`\`\`

## Active Workstreams
- Cleaning: half done

## Open Questions / Blockers
- Which years: ask the archive
`;
const paper = (text = MEMORY, files = {}) =>
  projectWith({ [FILE]: text, "code/load.do": "", ...files }, { optedIn: false });
const stamped = (text) => text.replaceAll(THEN, utcMinute(NOW));

test("a missing file is made from the project's own files, with no dashes and no empty section", async () => {
  const work = projectWith(
    {
      "README.md":
        "# rates\n\n[![CI](a.svg)](b)\n\nRents follow rates -- slowly. Two. Three. Four.\n\nSee https://www.overleaf.com/project/1a.\n",
      "main.tex": String.raw`% \title{Old}
\title{Rates \& Rents --- a \emph{Study}\thanks{With {thanks}.}}
\author{First Autor\\ Some School \and Second Aut\'eur}`,
      "package.json": "{ broken",
      "data/raw/rents.csv": "",
      "node_modules/x/index.js": "",
    },
    { optedIn: false },
  );
  work.git("remote", "add", "origin", `https://me:${TOKEN}@example.invalid/rates.git`);
  expect(outcomes(await apply(work, FILE, undefined, { yes: false }))).toEqual([`${FILE} proposed`]);
  expect(work.has(FILE)).toBe(false);

  const result = await apply(work.sandbox.folder("shop/data"), FILE);
  const text = work.read(FILE);
  expect(result.warnings).toEqual(["package.json cannot be parsed. It was passed over."]);
  expect(text.match(/^#.*/gm)).toEqual([
    "# Project Memory: Rates & Rents, a Study",
    ...[
      "Research Question / Goal",
      "Project Identity",
      "Data Sources",
      "Directory Structure",
      "Active Workstreams",
      "External References",
    ].map((title) => `## ${title}`),
  ]);
  expect(text).toContain("\nRents follow rates, slowly. Two. Three.\n");
  expect(text).toContain("- **Lead**: First Autor\n- **Collaborators**: Second Autéur\n");
  expect(text).toContain("`https://example.invalid/rates.git`");
  expect(text).toContain("- `data/raw/rents.csv`\n");
  expect(text).toContain("```\ndata/\n  raw/\n```");
  expect(text.replaceAll(/<!--|-->/g, "")).not.toMatch(/--|—/);
  expect((await apply(work, FILE)).files).toEqual([]);
});

test.each([
  ["package.json", '{"name": "a", "description": "Does b", "author": "C D <c@example.invalid>"}'],
  ["pyproject.toml", '[project]\nname = "a"\ndescription = "Does b"\nauthors = [{name = "C D"}]'],
  ["Cargo.toml", '\uFEFF[package]\r\nname = "a"\r\ndescription = "Does b"\r\nauthors = ["C D <c@example.invalid>"]'],
])("%s gives a name, a summary and authors", (name, text) => {
  expect(factsIn(name, text)).toMatchObject({ title: "a", summary: "Does b", authors: ["C D"] });
});

test("dashes give way, except in code and links", () => {
  expect(withoutDashes("A -- b—c, 2010--2020, push --force, `x --y`, https://a.invalid/b--c")).toBe(
    "A, b, c, 2010 to 2020, push `--force`, `x --y`, https://a.invalid/b--c",
  );
});

test("volatile sections apply unasked, while durable ones wait", async () => {
  const work = paper(MEMORY, { "tables/a.tex": "" });
  const patch = {
    status: ["Paused", "Cleaning: done for 2020"],
    goal: "Do rates move prices?",
    identity: { Lead: "Other" },
    items: [
      { text: "Which years", kind: "question", done: true },
      { text: "Cluster by state", kind: "decision", why: "shocks are shared -- mostly", evidence: ["code/load.do"] },
      { text: "The merge drops Alaska", kind: "pitfall" },
    ],
  };
  const first = await apply(work, FILE, patch, { yes: false });
  expect(outcomes(first)).toEqual([`${FILE} written`, `${FILE} proposed`]);
  const volatile = stamped(MEMORY)
    .replace("Active\n", "Paused\n")
    .replace("code/\n", "code/\ntables/\n")
    .replace(/half done[\s\S]*/, "done for 2020\n");
  expect(work.read(FILE)).toBe(volatile);
  expect(first.files[1].diff).not.toMatch(/^[-+].*(Paused|tables)/m);

  await apply(work, FILE, patch);
  const decision = "- Cluster by state: shocks are shared, mostly, dated 2026-06 (see `code/load.do`)\n";
  expect(work.read(FILE)).toBe(
    `${volatile}\n## Lessons Learned\n\n- The merge drops Alaska\n`
      .replace("rents?", "prices?")
      .replace(": Test", ": Other")
      .replace("\n## Directory", `${decision}\n## Directory`),
  );
  expect((await apply(work, FILE, patch)).files).toEqual([]);
});

test("an empty patch changes no byte, and with no patch the tree is refreshed once", async () => {
  const work = paper(MEMORY, { ".gitignore": "", "tables/a.tex": "" });
  expect((await apply(work, FILE, {})).files).toEqual([]);
  await apply(work, FILE);
  expect(work.read(FILE)).toBe(stamped(MEMORY).replace("code/\n", "code/\ntables/\n"));
  expect((await apply(work, FILE)).files).toEqual([]);
});

test("the workstream of recent commits follows git, in place", async () => {
  const work = projectWith({});
  await apply(work, FILE);
  work.commit({ [FILE]: work.read(FILE) }, "Keep a memory");
  work.commit({ "pay.js": "" }, "Take payments");
  await apply(work, FILE, undefined, { yes: false });
  expect(work.read(FILE).match(/.*Recent commits.*/g)).toEqual(["- Recent commits: Take payments. Branch `main`"]);
  expect((await apply(work, FILE)).files).toEqual([]);
});

test.each(["data/gone.csv", "ignored/gone.dta", "code/gone"])(
  "Last verified stays while %s is missing",
  async (path) => {
    const text = `${MEMORY}\n## Data Sources\n- \`${path}\`: rents\n- \`https://example.invalid/a.csv\`, \`make data/all\`\n`;
    const work = paper(text, { ".gitignore": "ignored/\nbatch_logs/\n" });
    const result = await apply(work, FILE, { items: [{ text: "Tables: begun" }] });
    const isIgnored = path.startsWith("ignored/");
    expect(result.stalePaths).toEqual(isIgnored ? [] : [path]);
    expect(result.warnings.some((warning) => warning.includes(`cannot check ${path}`))).toBe(isIgnored);
    expect(work.read(FILE)).toBe(
      text.replace(THEN, utcMinute(NOW)).replace("half done\n", "half done\n- Tables: begun\n"),
    );
  },
);

test("a full section gives its oldest entry to the archive, where rotation never reaches it", async () => {
  const dated = (n) => `- Choice ${n}: a reason, dated ${n === 4 ? "2024" : "2025"}-03\n`;
  const decisions = Array.from({ length: 15 }, (_, n) => dated(n)).join("");
  const work = paper(MEMORY.replace(/- Use county.*\n/, decisions));
  const result = await apply(work, FILE, { items: [{ text: "Cluster by state", kind: "decision" }] });
  expect(result.warnings.join()).toContain(`1 entry moved to ${ARCHIVE}/PROJECT_MEMORY.evicted.md`);
  expect(work.read(FILE)).toContain(`${decisions.replace(dated(4), "")}- Cluster by state, dated 2026-06\n`);

  for (let n = 10; n < 45; n++) work.write(`${ARCHIVE}/PROJECT_MEMORY_20270101_0000${n}.md`, "");
  await apply(work, FILE, { identity: { Status: "Paused" } });
  const holders = readdirSync(work.file(ARCHIVE)).filter((name) => work.read(`${ARCHIVE}/${name}`).includes(dated(4)));
  expect(holders).toEqual(["PROJECT_MEMORY.evicted.md"]);
});

test("a patch with more than a section holds does not churn it on the next run", async () => {
  const work = paper();
  const patch = { items: Array.from({ length: 12 }, (_, n) => ({ text: `Is table ${n} right?`, kind: "question" })) };
  await apply(work, FILE, patch, { yes: false });
  expect(work.read(FILE).match(/Is table/g)).toHaveLength(10);
  expect(work.read(`${ARCHIVE}/PROJECT_MEMORY.evicted.md`)).toContain(
    "the archive\n- Is table 0 right?\n- Is table 1 right?\n",
  );
  expect((await apply(work, FILE, patch)).files).toEqual([]);
});

test("a session's entries reach it when it is the only home, and leave its goal alone", async () => {
  const work = projectWith({ [FILE]: MEMORY, "code/load.do": "" });
  work.memnyx("start", "Another goal");
  await record(work, "Cluster by state");
  await record(work, "Rents are in `code/rents.csv`", { kind: "fact" });
  expect(outcomes(await apply(work))).toEqual([`${FILE} written`]);
  expect(work.read(FILE)).toContain(
    "dated 2026-06\n\n## Data Sources\n\n- Rents are in `code/rents.csv`\n\n## Directory",
  );
  expect(work.read(FILE)).toContain("Goal\nDo rates move rents?\n");
});
