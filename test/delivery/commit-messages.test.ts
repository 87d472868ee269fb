import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { abandon, checkpoint, finalize, fold, rescue } from "../../src/index.js";
import { namesSession, sessionSubject, sessionsMessage } from "../../src/model/session/commit-message.js";
import { PROJECT } from "../support/sandbox.js";
import { record, Team, workAndFinalize } from "../support/team.js";

const tool = (name) => createRequire(join(PROJECT, "test/tools/"))(name);

async function faultsIn(message) {
  const { rules, parserPreset } = tool("@commitlint/config-conventional").default;
  const { parser } = await tool(parserPreset).default();
  const { errors, warnings } = await tool("@commitlint/lint").default(message, rules, { parserOpts: parser });
  return [...errors, ...warnings].map(({ name }) => `${name} in ${message}`);
}

const messagesOf = (work) =>
  work.git("log", "--all", "-z", "--format=%B", "--not", "origin/main").split("\0").filter(Boolean);

test.each([
  ["short", "feat"],
  ["long", `${"team/".repeat(30)}fix#12-${"a-very-long-name-".repeat(4)}end`],
  ["outside the basic plane", "𠮷".repeat(35)],
])("every commit passes commitlint when the branch's name is %s", async (_, branch) => {
  const { work } = new Team();
  work.commit({ ".memnyxrc": "commit: { signOff: true }\n" }, "chore: sign off");
  work.git("branch", "other");
  const agent = work.worktree(branch, "HEAD", `work/.claude/worktrees/${"𠀋w".repeat(20)}`);
  await record(agent, "Given up");
  await checkpoint(agent.env, { commit: true });
  await abandon(agent.env);
  const { session } = await record(agent, "Kept");
  await finalize(agent.env);
  await rescue(work.env, { session, onto: "other" });
  await fold(agent.env);

  const messages = messagesOf(work);
  const verbs = new Set(messages.map((message) => message.split(" ")[1]));
  expect([...verbs].sort()).toEqual(["abandon", "checkpoint", "finalize", "fold", "note", "rescue", "sign"]);
  expect((await Promise.all(messages.map(faultsIn))).flat()).toEqual([]);
  const signatures = work.git("log", "--format=%(trailers:key=Signed-off-by,separator=%x2C)", "--branches", "^main");
  expect(signatures.split("\n")).toEqual(Array(5).fill("Signed-off-by: Test <test@example.invalid>"));
});

test.each(["feat-0a1b2c", "Typed by hand.", `${"長".repeat(80)}-0a1b2c`, `a${"𠮷".repeat(60)}-0a1b2c`])(
  "the session %s is named in a subject that passes, and found by it",
  async (name) => {
    const id = `2026-01-02-${name}`;
    expect(await faultsIn(sessionsMessage("checkpoint", [id]))).toEqual([]);
    expect(namesSession(sessionSubject("checkpoint", id), id)).toBe(true);
    expect(namesSession(`docs(sessions): finalize ${id}`, id)).toBe(true);
    expect(namesSession(sessionSubject("checkpoint", id), `${id.slice(0, -2)}ff`)).toBe(false);
  },
);

test.each([
  [undefined, undefined, false],
  ["yes", undefined, true],
  ["true", false, false],
  ["false", true, true],
])("with format.signOff %s and commit.signOff %s, signing off is %s", async (inGit, signOff, isSigned) => {
  const { work } = new Team();
  if (inGit) work.git("config", "format.signOff", inGit);
  work.write(".memnyxrc", JSON.stringify({ commit: { signOff } }));
  const { session } = await workAndFinalize(work, "login");
  const trailers = [`Memnyx-Session: ${session}`, ...(isSigned ? ["Signed-off-by: Test <test@example.invalid>"] : [])];
  expect(work.git("log", "-1", "--format=%(trailers)")).toBe(trailers.join("\n"));
});
