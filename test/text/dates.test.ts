import { expect, test } from "vitest";
import { findDate, leadingDate, redate } from "../../src/text/dates.js";

const NOW = new Date(2026, 5, 9, 12);

test.each([
  ["on 2026/05/03", "2026-05-03", "2026-05-03", "2026-05-03"],
  ["更新于2026-05-03", "2026-05-03", "2026-05-03", "2026-05-03"],
  ["_May 3rd, 2026_", "2026-05-03", "2026-05-03", "2026-05-03"],
  ["KB-20260503-tokens", undefined, "2026-05-03", undefined],
  ["Release 2026.5.3", undefined, undefined, "2026-05-03"],
  ["dated 2026-02", undefined, undefined, "2026-02-28"],
  ["Dec 24", undefined, undefined, "2025-12-24"],
  ["It may 3 times fail, as of 2026-05-04", "2026-05-04", "2026-05-04", "2026-05-04"],
  ["0001-01-01, 2026-13-01, 03/05/2026", undefined, undefined, undefined],
])("%j has the full date %s, the compact date %s and the partial date %s", (text, ...dates) => {
  expect(["full", "compact", "partial"].map((forms) => findDate(text, forms, NOW)?.date)).toEqual(dates);
});

test("a time of day counts with its zone", () => {
  expect(findDate("3 May 2026, 1:30 pm +02:00")?.time).toBe(Date.parse("2026-05-03T11:30:00Z"));
});

test("only a date before all words leads a text", () => {
  expect(["**[2026-05-03]** Done", "Done on 2026-05-03"].map(leadingDate)).toEqual(["2026-05-03", undefined]);
});

test.each([
  ["Status (2026-05-03 10:00)", "Status (2026-06-09 10:00)"],
  ["Status, 3 May 2026", "Status, 9 Jun 2026"],
  ["Status (May 3)", "Status (Jun 9, 2026)"],
  ["Status 01/02/2026", "Status 2026-06-09"],
  ["Status", undefined],
])("%j is dated today as %j", (text, dated) => {
  expect(redate(text, NOW)).toBe(dated);
});
