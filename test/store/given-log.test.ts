import { appendFileSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { logGiven, readGiven } from "../../src/store/given-log.js";

function stateDir() {
  const folder = mkdtempSync(join(tmpdir(), "memnyx-given-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("counts each time that an entry was given, and passes over a damaged line", () => {
  const folder = stateDir();
  expect(readGiven(folder).size).toBe(0);
  logGiven(folder, ["a", "b"], 2000);
  appendFileSync(join(folder, "given.log"), "\0\0 torn\t12\n");
  logGiven(folder, ["a"], 1000);
  expect(Object.fromEntries(readGiven(folder))).toEqual({ a: { count: 2, last: 2000 }, b: { count: 1, last: 2000 } });
});

test("stays under a megabyte, and keeps the counts of 10,000 entries", () => {
  const folder = stateDir();
  const ids = Array.from({ length: 10_000 }, (_, index) => `e${index.toString(16).padStart(11, "0")}`);
  for (let round = 1; round <= 12; round++) logGiven(folder, ids, 1_800_000_000_000 + round);
  expect(readdirSync(folder)).toEqual(["given.log"]);
  expect(statSync(join(folder, "given.log")).size).toBeLessThanOrEqual(1024 * 1024);
  const given = readGiven(folder);
  expect(ids.filter((id) => given.get(id)?.count !== 12 || given.get(id)?.last !== 1_800_000_000_012)).toEqual([]);
});

test("drops the entries that were given longest ago, once the sums themselves outgrow the room", () => {
  const folder = stateDir();
  const batch = (round: number) =>
    Array.from({ length: 10_000 }, (_, index) => `entry-${round}-${index}`.padEnd(30, "x"));
  for (let round = 1; round <= 4; round++) logGiven(folder, batch(round), round);
  const given = readGiven(folder);
  expect(batch(1).some((id) => given.has(id))).toBe(false);
  expect(batch(4).every((id) => given.has(id))).toBe(true);
});
