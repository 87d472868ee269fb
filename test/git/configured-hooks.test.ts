import { join } from "node:path";
import { expect, test } from "vitest";
import { checkpoint, finalize, fold, rescue, status, syncNotes } from "../../src/index.js";
import { record, Team } from "../support/team.js";
import { need } from "../support/tools.js";

/** A folder with git 2.54 or later, where the one on PATH is older. */
const { RECENT_GIT } = process.env;

test("hooks that git's config names fire only for the push that the user asks for", async (context) => {
  need(context, join(RECENT_GIT ?? "", "git"));
  const { work, sandbox } = new Team();
  if (RECENT_GIT) sandbox.variables.PATH = `${sandbox.bin}:${RECENT_GIT}:${sandbox.variables.PATH}`;
  context.skip(work.tryGit("hook", "list", "pre-push").status === 129, "this git has no hooks in its config");
  work.git("branch", "other");
  work.git("switch", "-qc", "feat");
  work.commit({ "a.js": "a\n" });
  const log = sandbox.folder("log");
  for (const event of ["reference-transaction", "post-index-change", "pre-push", "pre-auto-gc", "post-commit"]) {
    const name = `hook.My.odd=name for ${event}`;
    work.git("config", `${name}.command`, `echo ${event} >>"${log.file("fired")}" #`);
    work.git("config", `${name}.event`, event);
  }

  const { session } = await record(work, "Anything");
  await checkpoint(work.env, { commit: true });
  await finalize(work.env);
  await status(work.env);
  await syncNotes(work.env);
  await syncNotes(work.env);
  await rescue(work.env, { session, onto: "other" });
  await fold(work.env);
  for (const command of ["brief", "recall", "audit", "check", "why a.js"]) work.memnyx(...command.split(" "));
  expect(log.has("fired") && log.read("fired")).toBe(false);

  await rescue(work.env, { session, onto: "other", push: true });
  expect(log.read("fired")).toContain("pre-push");
});
