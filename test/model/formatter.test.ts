import { createRequire } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument } from "../../src/markdown/document.js";
import { readEntries } from "../../src/model/entry/entries.js";
import { normalizeText } from "../../src/model/entry/escaping.js";
import { layoutIn } from "../../src/model/layout.js";
import { parseSession } from "../../src/model/session/session.js";
import {
  addEntries,
  addProse,
  newSession,
  removeEntries,
  setAnchor,
  updateMarker,
} from "../../src/model/session/session-edits.js";
import { readDurable } from "../../src/model/shared/durable.js";
import { planFold } from "../../src/model/shared/fold-plan.js";
import { readFoldRecord } from "../../src/model/shared/fold-record.js";
import { outlineText, unwrapped } from "../../src/text/compare.js";
import { shortHash } from "../../src/text/hash.js";
import { PROJECT } from "../support/sandbox.js";

const prettier = createRequire(join(PROJECT, "test/tools/"))("prettier");
const format = (text, options = {}) => prettier.format(text, { parser: "markdown", ...options });

const ID = "2026-05-01-feat-3fa9c1";
const AT = "2026-05-01T10:00:00+00:00";
const layout = layoutIn("memory");
const KINDS = ["decision", "followup", "breadcrumb", "status"];

/** A finalized session that has this text in every place, and the files that fold makes of it. */
function filesWith(text, why = undefined, copies = 1) {
  const marker = { session_id: ID, state: "open", branch: "feat", started_at: AT, workstream_slug: "auth" };
  const entries = KINDS.flatMap((kind, index) =>
    Array.from({ length: copies }, (_, copy) => ({
      id: `abcdef00${index}${copy}`,
      kind,
      text: copy > 0 ? `Plain ${copy}` : text,
      why,
      evidence: why ? [why] : [],
      done: kind === "followup" ? false : undefined,
      supersedes: [],
      buildsOn: [],
    })),
  );
  let session = addEntries(newSession(marker, layout.session(ID)), entries);
  session = addProse(addProse(session, "Goal", text), "Outcome", text);
  for (const next of [text, text]) session = setAnchor(session, { next, questions: [], context: [] });
  session = updateMarker(session, { state: "finalized", open_item_summary: unwrapped(text), done: [unwrapped(text)] });
  const { files } = planFold({
    layout,
    sessions: [session],
    read: () => undefined,
    list: () => [],
    forgotten: new Set(),
  });
  return { session, files: new Map([[session.path, session.text], ...files]) };
}

function readingOf(path, text) {
  const entries = path === layout.durable ? readDurable(text) : readEntries(parseDocument(text), path);
  const { marker, goal, outcome, anchor } = path === layout.session(ID) ? parseSession(text, ID, path) : {};
  const said = entries.map(({ start, end, ...entry }) => entry);
  return path === layout.folded ? readFoldRecord(text) : { said, marker, goal, outcome, anchor };
}

test.each([
  "Plain words",
  "Keep __init__.py empty, and *.ts or a*b*c out of src/**/gen",
  "Paths such as C:\\Users\\*\\_tmp and \\_ or \\<",
  'It takes <5ms, <b>not</b> "more" & it\'s &amp; so',
  "Two  spaces,\ta tab and `  padded  `",
  "Steps:\n* one\n    * two\n\n1) three\n1) four",
  "```js\nlet  a=1\n```",
  "a|b\n-|-\n1|2",
  "日本語とEnglish",
  "Run:\n```sh\nmake",
  "~~~\nmake",
  "Steps:\n- one\n  ```\n  make",
  "$$ is the shell's own id",
  "The sum:\n$$\na_1 + b",
])("the files that hold %j are as prettier would have them", async (text) => {
  const { session, files } = filesWith(text, unwrapped(text), 2);
  expect(session.entries[0]).toMatchObject({ text, why: unwrapped(text) });
  expect(session.goal).toBe(text.replaceAll(/^ +/gm, ""));
  for (const written of [...files.values(), ...filesWith(text).files.values()])
    expect(await format(written)).toBe(written);
});

test("a list with an open fence stays as prettier would have it while entries come and go", async () => {
  const entry = (id, text) => ({ id, kind: "decision", text, evidence: [], supersedes: [], buildsOn: [] });
  let session = newSession({ session_id: ID, state: "open", branch: "feat", started_at: AT }, layout.session(ID));
  const steps = [
    () => addEntries(session, [entry("a", "Keep __init__.py")]),
    () => addEntries(session, [entry("b", "Run:\n```sh\nmake")]),
    () => addEntries(session, [entry("c", "Keep *.ts")]),
    () => removeEntries(session, new Set(["c"])),
    () => removeEntries(session, new Set(["a", "b"])),
  ];
  for (const step of steps) {
    session = step();
    expect(await format(session.text)).toBe(session.text);
  }
  expect(session.text).not.toContain("prettier");
});

test.each(["-\u00A0Why: ", "- Why\u202F:\u00A0", "-\u00A0 Why:\u00A0"])("%j opens a reason", (opening) => {
  const details = [`${opening}It is fast`, `${opening.replace("Why", "Evidence")}src/a.ts`].join("\n");
  const [typed] = readEntries(parseDocument(`- Use pnpm\n${details.replaceAll(/^/gm, "  ")}\n`), "seed");
  expect(typed).toMatchObject({ text: "Use pnpm", why: "It is fast", evidence: ["src/a.ts"] });
  // Earlier versions took those lines for text, and derived the id from all of it.
  expect(typed.id).toBe(shortHash(`seed\n0\n${outlineText(`Use pnpm\n${details}`)}`, 10));
  const text = `Use pnpm\n${details}`;
  expect(filesWith(text).session.entries[0]).toMatchObject({ text, why: undefined, evidence: [] });
});

test("any text reads the same after prettier", async () => {
  const pieces =
    "word, ,  ,\n,\n\n,*,**,_,__,\\,`,```,~,<,>,&,#,- ,+ ,1. ,[,],(a),|,$,$$,:,!,\",',é,日,{{,a_b,http://a.b/c".split(
      ",",
    );
  const text = fc
    .array(fc.constantFrom(...pieces, "word", " "), { minLength: 1, maxLength: 7 })
    .map((all) => normalizeText(all.join("")))
    .filter(Boolean);
  const law = async (given, why) => {
    for (const [path, written] of filesWith(given, unwrapped(why)).files) {
      const formatted = await format(written);

      expect(formatted).toBe(written);
      expect(readingOf(path, formatted)).toEqual(readingOf(path, written));
    }
  };
  await fc.assert(fc.asyncProperty(text, fc.oneof(fc.constant(""), text), law), {
    seed: 11,
    numRuns: Number(process.env.FUZZ_RUNS ?? 40),
  });
});

test("plain words need no comment, and a list that is emptied leaves none", async () => {
  for (const text of filesWith("Use `pnpm` for my_app (see #12)", "It is fast").files.values())
    expect(text).not.toContain("prettier");
  const { session } = filesWith("Keep __init__.py");
  const { text } = removeEntries(session, new Set(session.entries.map(({ id }) => id)));
  expect(await format(text)).toBe(text);
});

test("wrapping long lines loses no reason, source or folded id", async () => {
  const long = "one more word ".repeat(9).trim();
  const { files } = filesWith(long, long, 9);
  for (const path of [layout.durable, layout.folded]) {
    const wrapped = await format(files.get(path), { proseWrap: "always" });
    expect(readingOf(path, wrapped)).toEqual(readingOf(path, files.get(path)));
  }
});
