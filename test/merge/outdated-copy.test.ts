import { expect, test } from "vitest";
import { merge } from "../../src/index.js";
import { addEntries, newSession, setAnchor, updateMarker } from "../../src/model/session/session-edits.js";

const entry = (id, text) => ({ id, kind: "decision", text, evidence: [], supersedes: [], buildsOn: [] });
const anchored = (session, lastCommit) =>
  setAnchor(session, { date: "2026-05-01", lastCommit, questions: [], context: [] });
const marker = { session_id: "2026-05-01-feat-3fa9c1", state: "open", branch: "feat", started_at: "2026-05-01" };
const outdated = anchored(addEntries(newSession(marker, "memory.md"), [entry("aaa", "Use a queue")]), "1111111 First");

test.each([
  ["finalized", updateMarker(anchored(outdated, "2222222 Second"), { state: "finalized", branch: "renamed" })],
  ["with more entries", addEntries(anchored(outdated, "2222222 Second"), [entry("bbb", "Retry twice")])],
])("an outdated copy gives way to the same session, %s, with no base", (_, { text }) => {
  expect(merge("", outdated.text, text)).toMatchObject({ text, conflicts: [] });
  expect(merge("", text, outdated.text)).toMatchObject({ text, conflicts: [] });
});

test("an entry that the outdated copy words differently is still a conflict", () => {
  const finalized = updateMarker(outdated, { state: "finalized" }).text;
  expect(merge("", outdated.text.replace("a queue", "a stack"), finalized).conflicts).toHaveLength(1);
});
