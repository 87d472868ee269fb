import { expect, test } from "vitest";
import { finalize } from "../../src/index.js";
import { PlayedAgent, wired } from "../support/agents.js";
import { record } from "../support/team.js";

let serial = 0;

function begun(work, agent = "claude") {
  const played = new PlayedAgent(work, agent, `run-${++serial}`);
  played.start();
  return played;
}

test("commits with no entry bring one request, and no way of stopping again brings a second", () => {
  const work = wired(["claude", "gemini"]);
  work.commit({ "before.js": "" });
  const [claude, gemini] = [begun(work), begun(work, "gemini")];
  expect(claude.stop()).toBe("");
  work.commit({ "a.js": "" });
  work.commit({ "b.js": "" });
  expect([
    claude.stop({ agent_id: "sub" }),
    claude.stop({ stop_hook_active: true }),
    claude.stop({ session_id: null }),
  ]).toEqual(["", "", ""]);
  const request = claude.stop();
  expect(request).toMatch(
    /You made 2 commits and recorded nothing.*`git memnyx remember "TEXT" --kind decision --why "REASON"`/,
  );
  expect(request).toContain('"nothing to keep"');
  claude.start({ source: "compact" });
  expect(claude.stop()).toBe("");

  // Gemini CLI never sets its flag, and sends the request back as a prompt.
  const again = { stop_hook_active: false };
  expect([gemini.stop(again), gemini.prompt(request), gemini.stop(again)]).toEqual([request, "", ""]);
});

test("commits that were merged in, and commits with an entry, are no evidence", async () => {
  const work = wired(["claude"]);
  work.worktree("theirs").commit({ "theirs.js": "" });
  const agent = begun(work);
  work.git("merge", "-q", "theirs");
  expect(agent.stop()).toBe("");
  await record(work, "Tokens live in a cookie");
  work.commit({ "a.js": "" });
  expect(agent.stop()).toBe("");
});

test("a command that failed and then passed is evidence, as is a revert, unless an entry followed", async () => {
  const work = wired(["claude"]);
  const failing = begun(work);
  failing.shell("npm test --key Hush42", { failed: true, output: "Loud output" });
  failing.shell("npm run lint");
  failing.shell("grep -q a b", { failed: true });
  failing.shell("grep -q a b");
  expect(failing.stop()).toBe("");
  failing.shell("npm test --key Hush42");
  expect(failing.stop()).toMatch(
    /`npm test` failed and later passed.*--kind pitfall --why "REASON" --when "ERROR TEXT"`/,
  );
  expect(work.run("grep", ["-rE", "Hush42|Loud output", ".git", "docs"]).output).toBe("");

  const [reverting, diligent] = [begun(work), begun(work)];
  for (const agent of [reverting, diligent]) agent.shell("git checkout -- README.md");
  expect(reverting.stop()).toContain("You undid work with `git checkout`");
  await record(work, "The other way is too slow", { kind: "pitfall" });
  expect(diligent.stop()).toBe("");
});

test("a change to cited code is evidence for the run that made it", async () => {
  const work = wired(["claude"]);
  work.commit({ "retry.js": "export function retry() {\n  return 3;\n}\n" });
  const { id } = await record(work, "Three tries are enough", { evidence: ["retry.js#retry"] });
  await finalize(work.env);
  work.git("branch", "-f", "main");
  work.git("switch", "-qc", "next");
  const agent = begun(work);
  work.edit("retry.js", (text) => text.replace("3", "5"));
  expect(agent.stop()).toMatch(
    new RegExp(`You changed retry.js#retry.*Three tries.*git memnyx confirm ${id}.*--supersedes ${id}`),
  );
  expect(begun(work).stop()).toBe("");
});
