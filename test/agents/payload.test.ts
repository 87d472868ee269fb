import { isAbsolute } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fieldsOf, payloadIn } from "../../src/agents/payload.js";
import { claude } from "../../src/agents/profiles/claude.js";
import { cursor } from "../../src/agents/profiles/cursor.js";

const parse = (text) => payloadIn(fieldsOf(text), claude, {});
const RUNS = { seed: 5, numRuns: 500 };
const KEYS = ["session_id", "conversation_id", "cwd", "workspace_roots", "cursor_version"];
const anyValue = fc.oneof(
  fc.jsonValue(),
  fc.string({ unit: "binary" }),
  fc.array(fc.constantFrom("/a", "b", "/\0", 1)),
);
const anyFields = fc.dictionary(fc.constantFrom(...KEYS, "__proto__", "new_field"), anyValue);

test("any input gives absolute folders and an id that is safe to commit, or none", () => {
  const json = anyFields.map((fields) => JSON.stringify(fields));
  const cutShort = fc.tuple(json, fc.nat(80)).map(([text, length]) => text.slice(0, length));
  const check = (text) => {
    const { sessionId = "none", folders } = parse(text);
    expect(sessionId).toMatch(/^[\w.:-]{1,128}$/);
    expect(folders.filter((folder) => !isAbsolute(folder) || folder.includes("\0"))).toEqual([]);
  };
  fc.assert(fc.property(fc.oneof(json, cutShort, fc.json(), fc.string({ unit: "binary" })), check), RUNS);
});

test("a good field counts whatever the others hold", () => {
  const check = (fields, id) => {
    const text = JSON.stringify({ ...fields, session_id: id, cwd: "/work" });
    expect(parse(text)).toMatchObject({ sessionId: id, folders: ["/work"] });
  };
  fc.assert(fc.property(anyFields, fc.uuid(), check), RUNS);
});

test("Cursor's payload is known by its version, with or without a BOM", () => {
  const text = JSON.stringify({ conversation_id: "c1", cursor_version: "2.4", workspace_roots: ["/a", null, "/b"] });
  expect(parse(`\uFEFF${text}\r\n`)).toEqual({ sessionId: "c1", folders: ["/a", "/b"], profile: cursor });
});
