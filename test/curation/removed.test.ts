import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { finalize, reconcile } from "../../src/index.js";
import { record } from "../support/team.js";
import { outcomes, projectWith, STATUS, STATUS_FILE } from "./support.js";

const RECORD = "docs/decisions/0002-orders-live-in-postgres.md";
const run = (work, options = {}) => reconcile(work.env, { yes: true, ...options });

test("what a person removes or rewords stays so, until they ask for it again", async () => {
  const work = projectWith({ [STATUS_FILE]: STATUS, "docs/decisions/0001-a.md": "# A\n" });
  work.commit({ "pay.js": "" }, "Take payments");
  await record(work, "Orders live in Postgres");
  await record(work, "Handle chargebacks", { kind: "followup" });
  await record(work, "Sell gift cards", { kind: "followup", why: "people ask" });
  await record(work, "Payments are live", { kind: "status" });
  await record(work, "Refunds are manual", { kind: "status" });
  await run(work);

  rmSync(work.file(RECORD));
  work.edit(STATUS_FILE, (text) =>
    text
      .replaceAll(/.*(?:chargebacks|Recent commits).*\n|: people ask/g, "")
      .replace("Refunds are manual", "Support makes refunds"),
  );
  const edited = work.read(STATUS_FILE);
  const second = await run(work);
  expect(second.files).toEqual([]);
  expect(second.skipped.map(({ text }) => text)).toEqual([
    "Orders live in Postgres",
    "Refunds are manual",
    "Recent commits: Take payments",
    "Handle chargebacks",
  ]);

  await record(work, "Send receipts", { kind: "followup" });
  await run(work);
  expect(work.read(STATUS_FILE)).toBe(`${edited}- [ ] Send receipts\n`);

  expect(outcomes(await run(work, { again: true }))).toEqual([`${RECORD} written`, `${STATUS_FILE} written`]);
  expect(work.read(STATUS_FILE)).toMatch(/Refunds are manual[\s\S]*Handle chargebacks/);
});

test("only what was written counts as carried, and not what waits for approval", async () => {
  const work = projectWith({ "PROJECT_MEMORY.md": "# Project Memory: Shop\n" });
  await record(work, "Retries double the load", { kind: "pitfall" });
  await record(work, "Do we take cash?", { kind: "question" });
  await run(work, { yes: false });
  expect(work.read("PROJECT_MEMORY.md")).toContain("Do we take cash?");
  work.git("checkout", "PROJECT_MEMORY.md");
  await run(work);
  expect(work.read("PROJECT_MEMORY.md")).toBe(
    "# Project Memory: Shop\n\n## Lessons Learned\n\n- Retries double the load\n",
  );
});

test("a follow-up that a later session has closed is ticked", async () => {
  const work = projectWith({ [STATUS_FILE]: STATUS });
  const { id } = await record(work, "Handle chargebacks", { kind: "followup" });
  await run(work);
  await finalize(work.env);
  work.commitAll();
  expect(work.read(STATUS_FILE)).toContain("- [ ] Handle chargebacks");
  work.git("switch", "-qc", "chargebacks");
  await finalize(work.env, { done: [id] });
  await run(work);
  expect(work.read(STATUS_FILE).match(/.*chargebacks.*/g)).toContainEqual(
    expect.stringMatching(/^- \[x\] Handle chargebacks/),
  );
  expect(work.read(STATUS_FILE)).not.toContain("- [ ] Handle chargebacks");
});
