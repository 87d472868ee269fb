import { expect, test } from "vitest";
import { remember } from "../../src/index.js";
import { record, Team } from "../support/team.js";

test("remember does not ask git for each other agent's reflog, also after git has written them anew", async () => {
  const { work, sandbox } = new Team();
  for (const name of ["one", "two", "three"]) {
    const agent = work.worktree(name);
    await record(agent, `Said by ${name}`);
    agent.commit({ [`${name}.js`]: `${name}\n` });
  }
  await record(work, "The first entry opens a session");
  const traces = sandbox.folder("traces");
  async function reflogCalls(text) {
    const variables = { ...work.env.variables, GIT_TRACE: traces.file(text) };
    await remember({ ...work.env, variables }, { text });
    return traces.read(text).match(/ log -g /g)?.length ?? 0;
  }
  expect(await reflogCalls("after commits")).toBeLessThanOrEqual(1);
  work.git("reflog", "expire", "--all");
  expect(await reflogCalls("after expiry")).toBe(1);
});
