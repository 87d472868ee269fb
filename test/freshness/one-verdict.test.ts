import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { audit, brief, finalize, recall, reconcile } from "../../src/index.js";
import { onBranch } from "../check/branches.js";
import { checkBothWays } from "../check/verdicts.js";
import { STATUS_FILE } from "../curation/support.js";
import { record } from "../support/team.js";

const CODE = {
  ".gitignore": "*.log\ngenerated/\n",
  "logs/README.md": "",
  "src/pay/charge.ts": "",
  "src/pay/.gitignore": "/rates.json\n!kept.log\n",
};
const GONE = ["src/auth", "src/pay/kept.log", "src/pay/refund.ts"];
const NOT_GONE = [
  "logs/app.log",
  "src/generated",
  "src/pay/rates.json",
  "vendor/lib/zip.c",
  "pay/charge.ts",
  "src/pay",
];
const PROSE = ["and/or", "w/", "hotfix/*", "origin/main"];

function withCode() {
  const { work } = onBranch();
  const commit = work.commit(CODE);
  work.git("update-index", "--add", "--cacheinfo", `160000,${commit},vendor/lib`);
  work.git("commit", "-qm", "Add a submodule");
  return work;
}

/** The paths that each reader says are gone. */
async function flagged(work) {
  const named = (texts, pattern) => [...texts.join("\n").matchAll(pattern)].map(([, path]) => path).sort();
  const messages = ({ findings }) => findings.map(({ message }) => message);
  const { entries } = await recall(work.env, { limit: 50 });
  const inWorkTree = {
    recall: named(
      entries.map(({ staleReason }) => staleReason),
      /(\S+) is gone/g,
    ),
    brief: named([(await brief(work.env)).text], /(\S+) is gone/g),
    audit: named(messages(await audit(work.env)), /(\S+) does not exist/g),
  };
  // The head is not checked out, and the second run has no git.
  work.git("switch", "-q", "main");
  return { ...inWorkTree, check: named(messages(await checkBothWays(work, { head: "feat" })), /cites (\S+),/g) };
}

test("every reader flags the same cited paths", async () => {
  const work = withCode();
  for (const path of [...GONE, ...NOT_GONE, ...PROSE]) await record(work, `Chose \`${path}\` for good`);
  await record(work, `Names may have ${PROSE.join(" or ")} in them`);
  const { flagged: held } = await reconcile(work.env, {
    dryRun: true,
    patch: {
      items: [...GONE, ...NOT_GONE, ...PROSE].map((path, n) => ({
        text: `Queue ${n} retries twice`,
        kind: "decision",
        evidence: [path],
      })),
    },
  });
  expect(held.flatMap(({ reason }) => /not found: (\S+)\.$/.exec(reason)?.[1] ?? []).sort()).toEqual(GONE);
  await finalize(work.env);
  expect(await flagged(work)).toEqual({ recall: GONE, brief: GONE, audit: GONE, check: GONE });
});

test("a reader asks git about all missing paths at once", async () => {
  const work = withCode();
  for (const path of [...GONE, ...NOT_GONE]) await record(work, `Chose \`${path}\` for good`);
  await finalize(work.env);
  for (const [read, most] of [
    [recall, 1],
    [brief, 1],
    // Its rules for entries and for documents ask one time each.
    [audit, 2],
  ]) {
    const trace = `.git/${read.name}.trace`;
    await read(work.envWith({ variables: { GIT_TRACE: work.file(trace) } }));
    expect(work.read(trace).match(/ check-ignore /g).length).toBeLessThanOrEqual(most);
  }
});

test("an ignored path is not gone, though it follows one behind a link, where git stops", async () => {
  const work = withCode();
  symlinkSync("pay", work.file("src/linked"));
  await record(work, "Chose `src/linked/refund.ts`, which writes `logs/app.log`");
  const [{ citations }] = (await recall(work.env)).entries;
  expect(citations.map(({ ref, state }) => `${ref} ${state}`)).toEqual([
    "src/linked/refund.ts gone",
    "logs/app.log unknown",
  ]);
});

test("every reader exempts the same kinds of entry", async () => {
  const work = withCode();
  for (const kind of ["fact", "note", "followup", "question", "breadcrumb"])
    await record(work, `See src/${kind}.ts`, { kind });
  work.commit({ [STATUS_FILE]: "# Status\n\n- [ ] Write src/later.ts\n" });
  await finalize(work.env);
  const gone = ["src/fact.ts", "src/note.ts"];
  expect(await flagged(work)).toEqual({ recall: gone, brief: gone, audit: gone, check: gone });
});

test("a tracked file that a sparse checkout leaves out is not gone, and a deleted one is", async () => {
  const { work } = onBranch();
  work.commit({ "web/app.ts": "", "web/old.ts": "", "api/pay/charge.ts": "" });
  for (const path of ["api/pay/charge.ts", "api/pay/", "api/pay/refund.ts", "web/old.ts"])
    await record(work, `Chose \`${path}\` for good`);
  await finalize(work.env);
  work.git("sparse-checkout", "set", "web", "docs");
  rmSync(work.file("web/old.ts"));

  expect(work.has("api")).toBe(false);
  const { entries } = await recall(work.env);
  const doubts = entries.flatMap(({ staleReason }) => staleReason ?? []);
  expect(doubts.sort()).toEqual(["api/pay/refund.ts is gone", "web/old.ts is gone"]);
});
