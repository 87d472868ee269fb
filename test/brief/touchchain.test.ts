import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { readKickoffLedger, readTouchchainState } from "../../src/brief/parts/touchchain.js";
import { brief } from "../../src/index.js";
import { Team } from "../support/team.js";

test.each([
  ["current_epic: billing\nopen_tickets: 3", "mid-epic"],
  ["- **current_epic:** `billing`\r\n", "mid-epic"],
  ["current_epic: billing\nopen_tickets: []\nepics_remaining: 1", "between-epics"],
  ["current_epic: null\nepics_remaining:\n  - search", "between-epics"],
  ["current_epic: null\n\n## Epics\n- [x] billing\n- [ ] search", "between-epics"],
  ["current_epic: null\nepics_remaining: []", "project-complete"],
  ["current_epic: null\n\n## Epics\n- [x] billing", "project-complete"],
  ["current_epic: null", "unknown"],
  ["", "unknown"],
])("%j is %s", (state, mode) => {
  expect(readTouchchainState(state).mode).toBe(mode);
});

test("a ledger may be a list, a table or sections", () => {
  expect(readKickoffLedger("# Ledger\n- one\n- two")).toEqual(["one", "two"]);
  expect(readKickoffLedger("| # | What |\n|---|---|\n| 1 | one |")).toEqual(["1; one"]);
  expect(readKickoffLedger("# Ledger\n## D1\n- one\n## D2\ntwo")).toEqual(["D1: - one", "D2: two"]);
});

test("any one of the four signs is enough, and together they give the mode, card, ledger and skill", async () => {
  const { work } = new Team();
  const signs = {
    "ProjectState.md": "current_epic: billing\nactive_handoff_card: handoff/billing-handoff-card.md\n",
    "kickoff-ledger.md": Array.from({ length: 12 }, (_, number) => `- Decision ${number + 1}.`).join("\n"),
    "handoff/billing-handoff-card.md": "Begin with invoices.",
    "CLAUDE.md": "Open with aidlc-kickoff-touchchain.",
  };
  work.write("handoff/notes.md", "No card");
  expect((await brief(work.env)).text).not.toContain("Touchchain");
  for (const [path, text] of Object.entries(signs)) {
    work.write(path, text);
    expect((await brief(work.env)).text).toContain("## Touchchain");
    rmSync(work.file(path));
  }

  work.commit({ ...signs, "handoff/search-handoff-card.md": "Later." });
  const { text } = await brief(work.env);
  expect(text).toContain("Mode: MID-EPIC (billing). Hand over to /aidlc-project-touchchain.");
  expect(text).toContain("handoff/billing-handoff-card.md: Begin with invoices.");
  expect(text.match(/(?<=Ledger: Decision )\d+/g).join()).toBe("12,11,10,9,8,7,6,5,4,3");
});
