import { expect, test } from "vitest";
import { selectEntries } from "../../src/brief/parts/selection.js";
import { brief, checkpoint, finalize, remember, start } from "../../src/index.js";
import { memoryOf, recordOf } from "../search/memory-of.js";
import { DIR, record, Team } from "../support/team.js";

const adr = (title, status = "Accepted") =>
  `# ${title}\n\nDate: 2024-01-01\n\n## Status\n\n${status}\n\n## Context\n\nMuch was said.\n\n## Decision\n\nSo it shall be.\n`;
const linesUnder = (text, title) => new RegExp(`## ${title}.*\\n((?:- .*\\n?)*)`).exec(text)?.[1].trimEnd().split("\n");

/** Twenty records on queues, twenty on colours, and a few entries of other kinds. */
function withRecords() {
  const { work } = new Team();
  const records = Array.from({ length: 40 }, (_, n) => [
    `docs/adr/00${n + 10}-choice.md`,
    adr(n < 20 ? `Queue number ${n + 100}` : `Colour number ${n + 100}`),
  ]);
  work.commit({
    ...Object.fromEntries(records),
    [`${DIR}/MEMORY.md`]:
      "## Pitfalls\n\n- Fonts load late\n- `pay/charge.ts` must be idempotent\n\n## Risks\n\n- The lease ends\n\n## Preferences\n\n- Use pnpm\n",
    "pay/charge.ts": "1",
  });
  work.git("push", "-q");
  return work;
}

test("with an intent: the best in full, further matches by title, what holds for any work, and counts", async () => {
  const work = withRecords();
  const { id } = await record(work.worktree("other"), "SQLite limits variables", { kind: "pitfall" });
  const { text, entries, omitted } = await brief(work.env, { intent: "drain the queue" });

  const full = expect.stringMatching(/^- decision: .*Queue number \d+: So it shall be\. \(\w+; docs\/adr\//);
  expect(linesUnder(text, "Relevant to this work")).toEqual([full, full, full]);
  const title = expect.stringMatching(/^- decision: [^:]*Queue number \d+ \(\w+\)/);
  expect(linesUnder(text, "Further matches")).toEqual(Array(12).fill(title));
  for (const kept of [id, "The lease ends", "Use pnpm"]) expect(text).toContain(kept);
  expect(text).not.toMatch(/Colour|Fonts|Agent:/);
  expect([entries.length, omitted]).toEqual([18, 27]);
  expect(text).toMatch(/Left out: 27 entries \(25 decisions, 2 pitfalls\)\. Search with `git memnyx recall WORDS`\.$/);

  work.write("pay/charge.ts", "2");
  const changing = await brief(work.env, { intent: "drain the queue" });
  expect(linesUnder(changing.text, "Relevant to this work")).toEqual([
    full,
    full,
    full,
    expect.stringContaining("idempotent"),
  ]);
  work.git("checkout", "pay/charge.ts");

  const unrelated = await brief(work.env, { intent: "kubernetes" });
  expect(unrelated.text).toContain("No entry matches the intent.");
  expect(unrelated.text).not.toMatch(/Queue|Colour/);
});

test("with no goal the intent is the branch's name, commits and files; with none of them, some of each kind", async () => {
  const work = withRecords();
  const overview = (await brief(work.env)).text;
  expect(overview).not.toContain("Intent");
  expect(overview).toMatch(/## Decisions and facts[\s\S]*Fonts load late/);
  expect(overview.length).toBeLessThanOrEqual(4000);

  work.git("switch", "-qc", "ada/fix-new-colours");
  const byName = (await brief(work.env)).text;
  expect(byName).toContain("Colour number");
  expect(byName).not.toContain("Queue number");

  work.commit({ "pay/charge.ts": "2" }, "Charge once");
  const { text } = await brief(work.env);
  expect(text).toContain("Intent, from the branch: new colours; Charge once; changes pay/charge.ts\n");
  expect(linesUnder(text, "Relevant to this work")[0]).toContain("must be idempotent");
});

test("a record that is only proposed says so, and so does one that no longer holds, where it matches", async () => {
  const { work } = new Team();
  work.commit({
    "docs/adr/0001-queue.md": adr("Use a queue", "Proposed"),
    "docs/adr/0002-poll.md": adr("Poll the table", "Rejected"),
  });
  work.git("push", "-q");
  const { text } = await brief(work.env);
  expect(text).toContain("- decision (proposed): Use a queue: So it shall be.");
  expect(text).not.toContain("Poll");
  const matching = await brief(work.env, { intent: "polling" });
  expect(matching.text).toContain("- decision (rejected): Poll the table");
  expect(matching.omitted).toBe(0);
  expect(work.memnyx("recall", "poll").stdout).toMatch(/^\w+ decision, rejected \(docs\/adr\/0002-poll.md;/);
  expect(work.json("recall", "poll").entries).toMatchObject([{ status: "rejected", stale: true }]);
});

test("a rule is for its files and for agents that do not load it, and a retired record for a match", () => {
  const memory = memoryOf(
    recordOf("rule", "Validate input", { kind: "preference", globs: ["api/**"], loadedBy: ["cursor"] }),
    recordOf("retired", "Poll the queue", { status: "rejected" }),
  );
  const shown = (reader, paths, words = "") => {
    const options = { session: undefined, budget: 8000, isStated: true, reader, shownElsewhere: new Set<string>() };
    const { groups } = selectEntries(memory, { words, files: { paths, texts: [] }, now: 0 }, options);
    return Object.values(groups).flatMap((group) => group.map(({ id }) => id));
  };
  expect(shown("claude", ["api/a.ts"])).toEqual(["rule"]);
  expect(shown("claude", ["web/a.ts"])).toEqual([]);
  expect(shown("cursor", ["api/a.ts"], "validate")).toEqual([]);
  expect(shown("cursor", [], "queue")).toEqual(["retired"]);
});

test("an agent is not pointed to the instructions that it has loaded", async () => {
  const { work } = new Team();
  work.commit({ "CLAUDE.md": "# Rules\n", "AGENTS.md": "# Rules\n" });
  const { text } = await brief(work.envWith({ variables: { CODEX_THREAD_ID: "thread" } }));
  expect(text).toMatch(/## Living documents\nCLAUDE.md \(rules and conventions\)$/);
  expect(text).toContain("`sources.paths` in .memnyxrc");
});

test("the reader's own live session is not offered as interrupted, and one that was left for days is", async () => {
  const work = new Team().work.worktree("login");
  const agent = (id) => work.envWith({ variables: { CLAUDE_CODE_SESSION_ID: id } });
  await start(agent("one"));
  expect((await brief(agent("two"))).text).not.toContain("##");

  await start(agent("one"), { goal: "Add login" });
  await remember(agent("one"), { text: "Sessions live in Redis" });
  // An MCP server does not know the id of the agent that calls it.
  for (const env of [agent("one"), work.env])
    expect((await brief(env)).text.match(/^## .*/gm)).toEqual(["## Recorded in this session"]);
  await checkpoint(work.env, { next: "Wire the callback" });
  expect((await brief(work.env)).text).toContain("## Where this session stands\n- Next step: Wire the callback");

  const later = work.envWith({ now: () => new Date(Date.now() + 3 * 86_400_000) });
  for (const env of [agent("two"), later]) expect((await brief(env)).text).toContain("## Interrupted session");
});

test("the agent that a brief is for may be named in any letter case, and with -cli", async () => {
  const { work } = new Team();
  work.commit({ "CLAUDE.md": "# Rules\n", "AGENTS.md": "# Rules\n" });
  for (const agent of ["Codex", "codex-cli"]) {
    expect((await brief(work.env, { agent })).text).toMatch(/Living documents\nCLAUDE.md \(rules and conventions\)$/);
  }
});

test("the last session's outcome is one line, though it was written as a list", async () => {
  const { work } = new Team();
  await start(work.env, { goal: "Ship it" });
  await finalize(work.env, { outcome: "- The form works.\n- The tests pass" });
  expect((await brief(work.env)).text).toContain("- Goal: Ship it Outcome: The form works; The tests pass (");
});
