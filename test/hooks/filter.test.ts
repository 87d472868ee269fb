import { cpSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { claude } from "../../src/agents/profiles/claude.js";
import { patternOfGlob } from "../../src/brief/reminders/shell-lines.js";
import { runAgentHook } from "../../src/hooks/agent.js";
import { coversAny } from "../../src/search/glob-match.js";
import { PlayedAgent, shellCall, textIn, watchNode } from "../support/agents.js";
import { LESSONS, memoryLine, teamWithLessons } from "../support/lessons.js";
import { DIR } from "../support/team.js";

// hooks/agent-tool.awk and the TypeScript beside it read the same commands, and must agree.

const REMINDING = [
  "sed -n '1,20p' src/upload.js",
  'rg -n "a|b;c" ./src/upload.js | head',
  "cd src && LC_ALL=C cat upload.js",
  "cd db; head ../src/upload.js",
  "npm test\ntail -n 5 'src/upload.js'",
  "echo new >src/upload.js",
  "cat 'src/größe alt.js' src/größe.js",
  "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: src/upload.js\n@@\n-old\n+new\n*** End Patch\nEOF",
];
const QUIET = [
  "git add src/upload.js && git commit -m 'cat src/upload.js'",
  "npm test -- src/upload.js 2>&1 | tail -n 5",
  "cat ../elsewhere/src/upload.js /src/upload.js",
  'API_KEY="a b" ./run.sh --token Secret123 "quoted \\" é\ttab"',
  "cd web && cargo build",
  "grep -q x y",
  "git restore .",
  "git restore --staged a.js",
  "git checkout HEAD~1 -- a.js",
  "git checkout main",
  "git reset -q --hard",
  "cat >notes.txt <<EOF\npassword here\nEOF",
];

test("the filter starts Node for just the commands that need it, and logs the others as Node would", async () => {
  const { work } = teamWithLessons(["claude"], { "src/größe.js": "" });
  work.edit(`${DIR}/MEMORY.md`, (text) => `${text}${memoryLine("Sizes are in `src/größe.js`")}\n`);
  const agent = new PlayedAgent(work);
  const hasStartedNode = watchNode(work);
  expect(agent.start()).not.toMatch(new RegExp(`${LESSONS.file}|Sizes are`));
  const [run, saved] = [work.file(".git/memnyx/agents/claude-1"), work.sandbox.folder("saved").path];
  cpSync(run, saved, { recursive: true });
  const restore = () => {
    rmSync(run, { recursive: true });
    cpSync(saved, run, { recursive: true });
    hasStartedNode();
  };
  for (const command of REMINDING) {
    restore();
    expect(agent.shell(command), command).toMatch(new RegExp(`${LESSONS.file}|Sizes are`));
  }

  const calls = QUIET.flatMap((command) => [true, false].map((failed) => shellCall(command, "", failed)));
  const log = () => work.read(".git/memnyx/agents/claude-1/main.calls").replaceAll(/\t\d+$/gm, "");
  restore();
  for (const call of calls)
    expect([agent.send("agent-tool", call), hasStartedNode()], call.tool_input.command).toEqual(["", false]);
  const byFilter = log();
  restore();
  for (const call of calls) {
    const input = JSON.stringify({ session_id: agent.id, cwd: work.path, ...call });
    expect(textIn(await runAgentHook("agent-tool", claude, input, work.env))).toBe("");
  }
  expect(log()).toBe(byFilter);
  expect(byFilter.replaceAll(/\t\d+\t/g, " ").match(/^\w.*/gm)).toEqual([
    ...["npm test", "./run.sh", "cargo build"].flatMap((label) => [`failed ${label}`, `passed ${label}`]),
    ...["restore", "checkout", "reset"].map((verb) => `reverted git ${verb}`),
  ]);
});

test("a glob's pattern matches every path that the glob covers", () => {
  const joined = (parts) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 5 }).map((all) => all.join(""));
  const globs = joined([
    "**",
    "**/",
    "/**",
    "/",
    "*",
    "?",
    "a",
    "b",
    ".js",
    "{a,b}",
    "{a,}",
    "{a,{b,c}}",
    "[ab]",
    "(a|b)",
    "é",
    "./",
  ]);
  const paths = fc.array(
    joined(["a", "b", ".js", "é"]).map((name) => name.slice(0, 4)),
    { minLength: 1, maxLength: 3 },
  );
  const check = (glob, all) => {
    const pattern = new RegExp(patternOfGlob(glob));
    for (const path of all.map((parts) => parts.join("/"))) if (coversAny(glob, [path])) expect(path).toMatch(pattern);
  };
  fc.assert(fc.property(globs, fc.array(paths, { minLength: 10, maxLength: 10 }), check), { seed: 3, numRuns: 600 });
});
