import { expect, test } from "vitest";
import { parseDocument } from "../../src/markdown/document.js";
import { itemsLike, workstreamSlug } from "../../src/model/shared/workstream.js";
import { readItems, readStatus, setStatus, tickItem } from "../../src/model/shared/workstream-file.js";
import { parseFile } from "../../src/sources/formats/parse-file.js";
import { AUTH } from "../support/workspace.js";

test.each([
  ["Auth  & Login!", "auth-login"],
  ["auth.md", "auth"],
  ["C++20 port", "cpp20-port"],
  ["C# port", "csharp-port"],
  ["Issue #42, PR# 7", "issue-42-pr-7"],
  ["認証", "認証"],
  ["Платежи", "платежи"],
  ["x".repeat(80), "x".repeat(50)],
])("the workstream %j is %j", (name, slug) => {
  expect(workstreamSlug(name)).toBe(slug);
});

test.each(["../up", "a/b", "a\\b", "..", "a..b", "a／b", "", "!!!"])("%j is refused as a workstream", (name) => {
  expect(() => workstreamSlug(name)).toThrow(/cannot name a workstream/);
});

const ITEMS = [
  "Add the login page",
  "Add the logout page",
  "Migrate shard 1",
  "Migrate shard 12",
  "ログイン画面を直す",
  "Port to C++",
  "Port to C#",
];

test.each([
  ["add the LOGIN page.", ["Add the login page"]],
  ["add-the-logout-page", ["Add the logout page"]],
  ["login pages", ["Add the login page"]],
  ["now add the login page", ["Add the login page"]],
  ["shard 1", ["Migrate shard 1"]],
  ["ログイン", ["ログイン画面を直す"]],
  ["page", ["Add the login page", "Add the logout page"]],
  ["c++", ["Port to C++"]],
  ["port C#", ["Port to C#"]],
  ["Add the signup page", []],
  ["the", []],
])("%j means %j", (wanted, texts) => {
  const items = ITEMS.map((text) => ({ text, done: false }));
  expect(itemsLike(wanted, items).map(({ text }) => text)).toEqual(texts);
});

test.each([
  ["as it is", AUTH],
  ["with CRLF and a BOM", `\uFEFF${AUTH.replaceAll("\n", "\r\n")}`],
  ["with no last newline", AUTH.trimEnd()],
  ["with numbers", AUTH.replaceAll(/^\* /gm, "1. ").replace("  * ", "   - ")],
  ["with a quoted checkbox", `${AUTH}\n> - [ ] Quoted\n`],
  ["with a checkbox in a fence", `${AUTH}\n\`\`\`\n- [ ] Add the login page\n\`\`\`\n`],
])("a tick changes one byte of a file %s", (_, text) => {
  expect(readItems(parseDocument(text)).map(({ done }) => done)).toEqual([false, false, false, true]);
  expect(tickItem(text, "add the login page")).toBe(text.replace("[ ] Add the login", "[x] Add the login"));
  expect(tickItem(text, "Style the login form")).toBe(text.replace("[ ] Style", "[x] Style"));
});

test.each([
  "**Status**: [2026-01-06] Old",
  "**Status:** 2026-01-06 — Old",
  "Status (2026-01-06): Old",
  "## 🚦 Status\n\n[2026-01-06] Old",
  "### current status\n\n* **2026-01-06**: Old",
])("the status %j is read, and replaced by a later one only", (status) => {
  const text = `# Workstream: auth\n\n${status}\n\n## Open Items\n\n- [ ] One\n`;
  expect(readStatus(parseDocument(text))).toEqual({ text: "Old", date: "2026-01-06" });
  expect(setStatus(text, { text: "Older" }, "2026-01-01")).toBe(text);
  const updated = setStatus(text, { text: "New" }, "2026-02-01");
  expect(readStatus(parseDocument(updated))).toEqual({ text: "New", date: "2026-02-01" });
  expect(updated).not.toContain("Old");
});

test("what people wrote beside the status stays", () => {
  const text = "# Workstream: auth\n\n## Status\n\nAsk the platform team first.\n\n- Blocked on keys\n";
  const twice = setStatus(setStatus(text, { text: "One" }, "2026-02-01"), { text: "Two" }, "2026-02-02");
  expect(twice).toBe(`${text}- [2026-02-02] Two\n`);
});

test("an item with no-break spaces is read and ticked in place", () => {
  const text = "# Workstream: auth\n\n-\u00A0[\u00A0]\u00A0Add the\u00A0page\n";
  expect(parseFile("workstream", "workstreams/auth.md", text).workstream.items).toMatchObject([
    { text: "Add the page" },
  ]);
  expect(tickItem(text, "Add the page")).toBe(text.replace("[\u00A0]", "[x]"));
});
