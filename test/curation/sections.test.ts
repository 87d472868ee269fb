import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod/mini";
import { withoutDashes } from "../../src/curation/document/wording.js";
import { applyGates } from "../../src/curation/patch/gates.js";
import { parsePatch, patchSchema } from "../../src/curation/patch/patch-schema.js";
import { PROJECT } from "../support/sandbox.js";
import { NOW, revise, STATUS } from "./support.js";

const item = (text, more = {}) => ({ items: [{ text, ...more }] });

describe("Status", () => {
  test("is replaced and dated, with the branch and the uncommitted files", () => {
    const git = { branch: "feat/pay", uncommitted: 2, commits: [] };
    expect(revise(STATUS, { status: ["The beta is open"] }, { git }).text).toBe(
      STATUS.replace("Mar 3", "Jun 15").replace(
        "- The beta is closed",
        "- The beta is open\n- Branch `feat/pay`, 2 uncommitted files in the working tree",
      ),
    );
  });

  test.each([
    ["## Status (2026-03-03)", "## Status (2026-06-15)"],
    ["## 🚦 current status — 3 March 2026", "## 🚦 current status — 15 Jun 2026"],
    ["## Status 03/04/2026", "## Status 2026-06-15"],
    ["## Status: as of May 3", "## Status: as of Jun 15, 2026"],
    ["## Status ##", "## Status (Jun 15, 2026) ##"],
    ["Status\n------", "Status (Jun 15, 2026)\n------"],
  ])("keeps the form of the heading %j", (before, after) => {
    expect(revise(`# A\n\n${before}\n\nOld.\n`, { status: ["New"] }, { git: undefined }).text).toBe(
      `# A\n\n${after}\n\n- New\n`,
    );
  });

  test.each(["## status: green", "## Status: on hold (Mar 3, 2026)"])(
    "does not vouch for %j with a new date",
    (heading) => {
      const patch = { status: ["New"] };
      const { text, warnings } = revise(`${heading}\n\nOld.\n`, patch, { git: undefined });
      expect(text).toBe(`${heading}\n\nAs of Jun 15, 2026:\n\n- New\n`);
      expect(warnings[0]).toContain("Check that it still holds");
      expect(revise(text, patch, { git: undefined, now: new Date(2026, 5, 20) }).text).toBe(text);
    },
  );

  test("keeps its subsections and the rule that closes it, and is not Status codes", () => {
    const text = "## Status codes\n\n- 404\n\n## Status\n\nOld.\n\n---\n\n### Detail\n\nKept.\n";
    expect(revise(text, { status: ["New"] }, { git: undefined }).text).toBe(
      text.replace("## Status\n\nOld.", "## Status (Jun 15, 2026)\n\n- New"),
    );
  });

  test("is dated anew for the same words only once it has gone stale", () => {
    const patch = { status: ["The beta is open"] };
    const { text } = revise(STATUS, patch);
    expect(revise(text, patch, { now: new Date(2026, 5, 20) }).text).toBe(text);
    expect(revise(text, patch, { now: new Date(2026, 7, 1) }).text).toBe(text.replace("Jun 15", "Aug 1"));
  });

  test("is not replaced by an older session's", () => {
    const result = revise(STATUS, { status: ["The alpha is out"] }, { statedOn: "2026-02-01" });
    expect(result.text).toBe(STATUS);
    expect(result.skipped[0].reason).toContain("newer");
  });
});

describe("list items", () => {
  test.each([
    [item("add rate limits.", { done: true }), "- [ ] Add rate limits", "- [x] Add rate limits"],
    [item("- [x] Export orders as CSV"), "- [ ] Export", "- [x] Export"],
    [item("Sell gift cards", { section: "TODO" }), "#finance\n", "#finance\n- [ ] Sell gift cards\n"],
    [item("**Search**: by title and author", { kind: "fact" }), "by title", "by title and author"],
    [
      item("Checkout: takes cards and cash", { section: "Features" }),
      "**Checkout**: takes cards",
      "**Checkout**: takes cards and cash",
    ],
    [item("**Refunds**: within 30 days", { kind: "fact" }), "by title\n", "by title\n- **Refunds**: within 30 days\n"],
    [item("Limit logins to 5 a minute", { match: "Add rate limits" }), "Add rate limits", "Limit logins to 5 a minute"],
    [item("Add rate limits", { remove: true }), "- [ ] Add rate limits\n", ""],
    [item("Add rate limits", { why: "bots" }), "rate limits", "rate limits: bots"],
    [item("Add rate limits", { evidence: ["src/api.ts"] }), "rate limits", "rate limits (see `src/api.ts`)"],
    [item("Redis 7", { section: "stack" }), "Postgres\n", "Postgres\n- Redis 7\n"],
    [item("Add the rate limiting", { done: true }), "- [ ] Add rate limits", "- [x] Add rate limits"],
    [item("ADD RATE LIMITS"), "", ""],
    [item("Search", { kind: "fact" }), "", ""],
    [{}, "", ""],
  ])("%j changes only its own line, and only once", (patch, from, to) => {
    const { text } = revise(STATUS, patch);
    expect(text).toBe(STATUS.replace(from, to));
    expect(revise(text, patch).text).toBe(text);
  });

  test.each([
    "## Roadmap complete: all specs done",
    "## Roadmap (completed)",
    "## Backlog — archived",
    "## TODO comments in the code",
    "## Done\n\n### Next Steps",
  ])("a task goes to a backlog, and not under %j", (heading) => {
    const text = `# Shop\n\n${heading}\n\n- [x] Ship\n`;
    expect(revise(text, item("Sell gift cards")).text).toBe(`${text}\n## Backlog\n\n- [ ] Sell gift cards\n`);
  });

  test.each(["Backlog (Q3)", "Roadmap 2027", "Next steps for v2", "TODO list", "📌 TODO: not done yet"])(
    "a task goes under %j",
    (heading) => {
      const text = `## ${heading}\n\n- [ ] Ship\n`;
      expect(revise(text, item("Sell gift cards")).text).toBe(`${text}- [ ] Sell gift cards\n`);
    },
  );

  test("a name of several words finds the feature that opens with it", () => {
    const text = "## Features\n\n- MCP server with 5 tools\n- Search results are cached\n";
    const items = ["MCP server: 8 tools", "Search: by title"].map((one) => ({ text: one, kind: "fact" }));
    expect(revise(text, { items }).text).toBe(
      "## Features\n\n- MCP server: 8 tools\n- Search results are cached\n- Search: by title\n",
    );
  });

  test("a match in the goal neither changes it nor becomes a task", () => {
    const text = "## Goal\n\n- Sell books\n";
    expect(revise(text, item("Sell cars", { match: "Sell books" }))).toMatchObject({
      text,
      skipped: [{ reason: expect.stringContaining("in Goal") }],
    });
  });

  test("two tasks or facts that lead with one word both stand", () => {
    const text = "## Backlog\n\n- [ ] Auth: add refresh\n\n## Features\n\n- Postgres: on 5433\n";
    const items = [
      { text: "Auth: drop the old flow" },
      { text: "Postgres: has pgvector", kind: "fact" },
      { text: "Postgres: has a replica", kind: "fact" },
    ];
    expect(revise(text, { items }).changes.map(({ action }) => action)).toEqual(["added", "added", "added"]);
  });

  test("an update keeps the pointer, the comment and what is nested", () => {
    const text = "## Features\n\n- **Sync**: hourly\n  (see `commit abc1234`) <!-- mine -->\n  - Not on Sundays\n";
    expect(revise(text, item("**Sync**: every minute", { kind: "fact", evidence: ["sync.ts"] })).text).toBe(
      "## Features\n\n- **Sync**: every minute (see `commit abc1234`, `sync.ts`) <!-- mine -->\n  - Not on Sundays\n",
    );
  });

  test.each([
    ["under a repeated heading", "## TODO\n\n- [ ] One\n\n## Old\n\n### TODO\n\n- [ ] Café\n", { section: "TODO" }],
    ["under a title that is the backlog", "# TODO\n\n- [ ] Café\n\n## Done\n", { section: "Backlog" }],
    ["with its accent encoded otherwise", "## TODO\n\n- [ ] Cafe\u0301\n", {}],
  ])("an item is found %s", (_, text, more) => {
    expect(revise(text, item("Café", { done: true, ...more })).text).toBe(text.replace("[ ] Caf", "[x] Caf"));
  });

  test("items that differ only in signs or digits both stand", () => {
    const text = "## TODO\n\n- Support C\n- Ship 1\n";
    const items = [{ text: "Support C++" }, { text: "Ship 1.1" }];
    expect(revise(text, { items }).text).toBe(`${text}- Support C++\n- Ship 1.1\n`);
  });

  test("a table row is not repeated as an item", () => {
    const text = "## Features\n\n| Name | State |\n|---|---|\n| **Sync** | hourly |\n";
    expect(revise(text, item("Sync: every minute", { kind: "fact" })).text).toBe(text);
  });

  test("a section that the config preserves changes only when the patch names it", () => {
    const policies = { Backlog: "preserve", Status: "preserve" };
    expect(revise(STATUS, { status: ["New"], ...item("Sell gift cards") }, { policies }).text).toBe(STATUS);
    expect(revise(STATUS, item("Sell gift cards", { section: "Backlog" }), { policies }).text).toContain("gift");
  });

  test("only the file's own stamp is bumped, and only with a change", () => {
    const text = "# A\n\n_Last updated: 2025-01-01_\n\n## TODO\n\n- One\n\n## Old\n\nLast updated: 2025-01-01\n";
    expect(revise(text, item("One")).text).toBe(text);
    expect(revise(text, item("Two")).text).toBe(text.replace("2025-01-01", "2026-06-15").replace("One", "One\n- Two"));
  });
});

test("a section, the goal and the description change when they are named", () => {
  const text = "---\nname: a\ndescription: old\noriginSessionId: x\n---\n\n## Goal\n\nOld.\n\n## Stack\n\n- Node\n";
  const patch = { goal: "New.", description: "new", sections: [{ heading: "stack", body: "- Deno\r\n- Redis" }] };
  expect(revise(text, patch).text).toBe(
    text.replace("old", "new").replace("Old", "New").replace("Node", "Deno\n- Redis"),
  );
});

describe("files as people save them", () => {
  const patch = {
    status: ["The beta is open"],
    items: [
      { text: "Add rate limits", done: true },
      { text: "Sell gift cards" },
      { text: "**Search**: by ISBN", kind: "fact" },
    ],
  };
  test.each([
    ["CRLF and a BOM", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["lone CRs", (text) => text.replaceAll("\n", "\r")],
    ["* bullets", (text) => text.replaceAll(/^- /gm, "* ")],
    ["setext headings", (text) => text.replaceAll(/^## (.*)/gm, "$1\n---")],
    ["emoji", (text) => text.replaceAll(/^## /gm, "## 📌 ")],
    ["lower-case headings", (text) => text.replaceAll(/^## [^(\n]*/gm, (heading) => heading.toLowerCase())],
    ["no final newline", (text) => text.trimEnd()],
  ])("%s", (_, save) => {
    expect(revise(save(STATUS), patch).text).toBe(save(revise(STATUS, patch).text));
  });

  test("numbered lists, [X] and a heading in a code fence", () => {
    const text = "```\n## TODO\n```\n\n## TODO\n\n1. [X] One\n2. [ ] Two\n";
    const items = [{ text: "One", done: true }, { text: "Three" }];
    expect(revise(text, { items }).text).toBe(`${text}3. [ ] Three\n`);
  });
});

test("any text stays inside its own item, and a second run changes nothing", () => {
  const pieces = ["alpha", "Beta", ": ", "**", "`", "\n", "# ", "- ", "1. ", "> ", "```", "<!--", "-->", "<b>", " — "];
  const more = ["[x] ", "(see ", ")", "2026-01-02", "#tag", " ", "\\", "\u001b", ".", "|", "&#27;", "~~~"];
  const text = fc
    .array(fc.constantFrom(...pieces, ...more), { minLength: 1, maxLength: 7 })
    .map((parts) => parts.join(""))
    .filter((one) => !/^(?:- )?(?:\[x\]|-)?$/.test(one.trim().replaceAll(/\s+/g, " ")));
  const items = fc.record(
    { text, why: text, kind: fc.constantFrom("followup", "fact", "decision", "status") },
    { requiredKeys: ["text"] },
  );
  fc.assert(
    fc.property(items, (one) => {
      const once = revise(STATUS, { items: [one] }).text;
      expect(once).toContain("\n## Stack\n\n- Node 20,   Postgres\n\n## Status");
      expect(once).not.toContain("\u001b");
      expect(revise(once, { items: [one] }, { now: NOW }).text).toBe(once);
    }),
    { seed: 7, numRuns: 600 },
  );
});

test.each([
  [{ items: [{ text: "a" }, { txt: "b" }] }, "`items.1.text` is missing"],
  [{ items: [{ text: "a", kind: "idea" }] }, "`items.0.kind` must be one of"],
  [{ items: [{ text: "a", done: true, remove: true }] }, "`items.0.remove`"],
  [{ status: "Live" }, "`status` must be a list"],
  [{ status: [" "] }, "`status.0` must not be empty"],
  [item("- [ ] "), "`items.0.text` must have words"],
  [{ backlog: [] }, "`backlog` is not a known key"],
  [{ sections: [{ heading: "Stack", body: "```\nopen" }] }, "`sections.0.body` opens a code fence"],
  [{ sections: [{ heading: "Stack", body: "## Status" }] }, "`sections.0.body` holds a heading"],
  [null, "the top level"],
])("the bad patch %j names its field", (patch, message) => {
  expect(() => revise(STATUS, patch)).toThrow(message);
});

test.each([
  ["Worked on the importer", "vague"],
  ["Made various improvements", "vague"],
  ["Fixed bugs", "vague"],
  ["In this session we moved to Redis 7", "session-framing"],
  ["In the April 11 session, we chose Redis", "session-framing"],
  ["The cache is off for now", "short-lived"],
  ["Use Postgres", undefined],
  ["The token is kept in this session cookie", undefined],
  ["Fixed the race in `lock.ts`", undefined],
  ["Temporary files go under the cache folder", undefined],
])("the gates on %j: %s", (text, gate) => {
  const { items } = parsePatch({ items: [{ text, kind: "fact" }] });
  const proof = { missing: new Set(), nothingChanged: false };
  const { passed, flags } = applyGates(items, proof, false);
  expect(flags[0]?.gate).toBe(gate);
  expect(passed).toHaveLength(gate ? 0 : 1);
  expect(applyGates(items, proof, true).passed).toHaveLength(1);
});

test("the manual's example is a patch, and the manual names every key of the schema", () => {
  const manual = readFileSync(join(PROJECT, "docs/reconcile.md"), "utf8");
  expect(revise(STATUS, JSON.parse(/```json\n(.*?)```/s.exec(manual)[1])).changes).toHaveLength(5);
  const { properties } = z.toJSONSchema(patchSchema);
  for (const key of Object.keys({ ...properties, ...properties.items.items.properties })) {
    expect(manual).toContain(`\n| \`${key}\` `);
  }
});

test("a section's new body passes over one that is marked as done", () => {
  const text = "# Status\n\n## Roadmap (done)\n\n- Old\n";
  const revised = revise(text, { sections: [{ heading: "Roadmap", body: "- New" }] }).text;
  expect(revised).toContain("## Roadmap (done)\n\n- Old\n");
  expect(revised).toContain("## Roadmap\n\n- New\n");
});

test("a pitfall goes under any heading that readers take for pitfalls", () => {
  const text = "# Status\n\n## Problems Encountered\n\n- The proxy drops uploads\n";
  const items = [{ kind: "pitfall", text: "The cache keeps stale prices for an hour" }];
  expect(revise(text, { items }).text).toBe(`${text}- ${items[0].text}\n`);
});

test("code in double backticks keeps its dashes", () => {
  expect(withoutDashes("Use ``x--y`` -- always")).toBe("Use ``x--y``, always");
});
