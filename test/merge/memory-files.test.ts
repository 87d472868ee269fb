import { describe, expect, test } from "vitest";
import { merge } from "../../src/index.js";
import { reparse } from "../../src/model/session/session.js";
import {
  addEntries,
  addProse,
  newSession,
  removeEntries,
  setAnchor,
  updateMarker,
} from "../../src/model/session/session-edits.js";
import { addToDailyLog } from "../../src/model/shared/daily-log.js";
import { promote } from "../../src/model/shared/durable.js";
import { readFoldRecord } from "../../src/model/shared/fold-record.js";
import { extendFoldRecord } from "../../src/model/shared/fold-record-additions.js";
import { conflictsOf, merged } from "./support.js";

const ID = "2026-03-01-login-3fa9c1";

function entry(id, text, more = {}) {
  return { id, kind: "decision", text, at: "2026-03-01T10:00Z", evidence: [], supersedes: [], buildsOn: [], ...more };
}

describe("two versions of a session", () => {
  const empty = newSession(
    { session_id: ID, state: "open", branch: "login", started_at: "2026-03-01T09:00Z" },
    "memory.md",
  );
  const base = addEntries(empty, [entry("aa", "Use passkeys", { why: "No passwords to leak" })]);
  const mergeSessions = (from, ours, theirs) => {
    const { text, conflicts } = merge(from?.text ?? "", ours.text, theirs.text);
    expect(conflicts).toEqual([]);
    return reparse(ours, text);
  };
  const ids = ({ entries }) => entries.map(({ id }) => id);

  test.each([
    ["a base", base],
    ["no base", undefined],
  ])("keep every entry and id, in order of time, with %s", (_, from) => {
    const ours = addEntries(base, [entry("cc", "Keep the token", { at: "2026-03-01T12:00Z" })]);
    const added = [
      entry("bb", "Keep the token", { at: "2026-03-01T11:00Z" }),
      entry("dd", "Slow CI", { kind: "pitfall" }),
    ];
    const theirs = updateMarker(addProse(addEntries(base, added), "Outcome", "It works."), { state: "finalized" });
    const session = mergeSessions(from, ours, theirs);
    expect(ids(session)).toEqual(["aa", "bb", "cc", "dd"]);
    expect(session.marker).toMatchObject({ state: "finalized", entries: ["aa", "cc", "bb", "dd"] });
    expect(session.outcome).toBe("It works.");
    expect(session.text.match(/^## Outcome\n\n(.*)\n\n##/m)?.[1]).toBe("It works.");
  });

  test.each([
    ["a base", base],
    ["no base", undefined],
  ])("leave a removed entry removed and listed, with %s", (_, from) => {
    const [removed, extended] = [
      removeEntries(base, new Set(["aa"])),
      addEntries(base, [entry("bb", "Log out on idle")]),
    ];
    for (const session of [mergeSessions(from, removed, extended), mergeSessions(from, extended, removed)]) {
      expect(ids(session)).toEqual(["bb"]);
      expect(session.marker.entries).toEqual(["aa", "bb"]);
    }
  });

  test("keep an id listed that one side took off the list", () => {
    const unlisted = reparse(base, base.text.replace("entries: [aa]", "entries: []"));
    expect(mergeSessions(base, unlisted, addEntries(base, [entry("bb", "x")])).marker.entries).toEqual(["aa", "bb"]);
  });

  test("follow an entry by its id, however it is reworded", () => {
    const task = addEntries(base, [entry("bb", "Write docs", { kind: "followup", done: false })]);
    const text = merged(task.text, task.text.replace("[ ]", "[x]"), task.text.replace("Write docs", "Explain it all"));
    expect(text).toContain("- [x] Explain it all <!-- memnyx id=bb");
  });

  test("conflict over one id with two texts", () => {
    const side = (text) => addEntries(base, [entry("bb", text)]).text;
    expect(conflictsOf(base.text, side("Red"), side("Blue"))).toMatchObject([{ reason: "id" }]);
  });

  test("keep the later replay anchor", () => {
    const anchored = (day) =>
      setAnchor(base, { date: `2026-03-0${day}`, next: `step ${day}`, questions: [], context: [] }).text;
    expect(merged(anchored(1), anchored(3), anchored(2))).toBe(anchored(3));
    expect(merged(base.text, anchored(2), anchored(3))).toBe(anchored(3));
  });
});

describe("two folds", () => {
  const promotion = (id, day, kind) => ({
    entry: entry(id, `Rule ${id}`, { kind }),
    date: `2026-03-0${day}`,
    source: ID,
  });

  test("of MEMORY.md merge as if one had done both, also where each made the file", () => {
    const [first, second, third] = [
      promotion("aa", 1, "decision"),
      promotion("bb", 2, "decision"),
      promotion("cc", 3, "fact"),
    ];
    for (const base of [promote(undefined, [promotion("zz", 1, "pitfall")]), ""]) {
      const text = merged(base, promote(base, [second]), promote(base, [first, third]));
      expect(text).toBe(promote(base, [first, second, third]));
    }
  });

  test("of a daily log merge in order of time", () => {
    const crumb = (hour) => ({
      key: "opened",
      at: `2026-03-01T${hour}:00Z`,
      title: `work ${hour}`,
      lines: ["- Started"],
    });
    const log = (...hours) => addToDailyLog(undefined, "2026-03-01", hours.map(crumb));
    expect(merged("", log(10, 12), log(11, 13))).toBe(log(10, 11, 12, 13));
  });

  test("of FOLDED.md keep every id, also of one session", () => {
    const record = (...ids) => extendFoldRecord(undefined, new Map([[ID, new Set(ids)]]));
    const text = merged("", record("opened", "aa"), record("opened", "aa", "bb"));
    expect(readFoldRecord(text).get(ID)).toEqual(new Set(["opened", "aa", "bb"]));
  });
});
