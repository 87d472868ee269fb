import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hookCommand } from "../src/agents/hook-command.js";
import { claude } from "../src/agents/profiles/claude.js";
import type { AgentHook } from "../src/agents/profiles/profile.js";
import { type Bench, printRow, type Trial } from "./harness.js";
import { cloneOf, type Size, sentence, sourceFile } from "./history.js";

const SLOW_RUNS = 5;
const CALLS = 200;
const MOST_CHARACTERS = 6000;
const SILENCE = /^$/;

/** Claude Code's hooks, as its settings run them, on a work branch while every second worktree has an open session. */
export function benchAgents(bench: Bench, size: Size, remote: string): void {
  const clone = cloneOf(bench, remote, `agents-${size.name}`);
  for (let number = 1; number < size.worktrees; number++) {
    bench.git(clone, "worktree", "add", "-q", "-b", `other-${number}`, `${clone}-${number}`);
    if (number % 2 === 1)
      bench.run(bench.memnyx(`${clone}-${number}`, "remember", sentence(`other ${number}`), "--kind", "pitfall"));
  }
  bench.git(clone, "switch", "-qc", "work");
  const uncited = bench.write(join(clone, "tools/uncited.ts"), "export const total = 1;\n".repeat(200));

  let serial = 0;
  const hook = (name: AgentHook, fields: object, expect?: RegExp): Trial => {
    const payload = bench.write(
      `payload-${++serial}.json`,
      JSON.stringify({ session_id: "bench", cwd: clone, ...fields }),
    );
    return { cwd: clone, command: ["sh", "-c", `${hookCommand(name, claude)} <"${payload}"`], expect };
  };
  const tool = (tool_name: string, tool_input: object, tool_response: object, expect?: RegExp) =>
    hook("agent-tool", { hook_event_name: "PostToolUse", tool_name, tool_input, tool_response }, expect);
  const read = (file_path: string, expect?: RegExp) =>
    tool("Read", { file_path }, { file: { content: "export const total = 1;\n".repeat(200) } }, expect);
  const start = hook("agent-start", { source: "startup" }, /# Brief/);
  // A start hook alone may leave a large memory half indexed.
  bench.run(bench.memnyx(clone, "recall"));
  bench.run(start);

  // An entry is given once, so each timing begins with the context as the start left it.
  const [run, saved] = [join(clone, ".git/memnyx/agents/bench"), join(bench.root, `agent-run-${size.name}`)];
  cpSync(run, saved, { recursive: true });
  const prepare = () => {
    rmSync(run, { recursive: true });
    cpSync(saved, run, { recursive: true });
  };
  const compare = (name: string, trial: Trial, target?: number, runs?: number) =>
    bench.compare(`${name} / node -e 0`, { prepare, ...trial }, bench.bareNode, target, runs);

  const known = sentence("7 pitfall");
  const [, rareWord, cited = ""] = /(handle\w+) in `(.+)`/.exec(known) ?? [];
  compare("tool hook, nothing to say of a file", read(uncited, SILENCE), 1);
  compare(
    "tool hook, nothing to say of a command",
    tool("Bash", { command: "npm test" }, { stdout: "ok\n".repeat(500) }, SILENCE),
    1,
  );
  compare("tool hook that reminds", read(join(clone, cited), /recorded earlier about/), 4);
  compare(
    "prompt hook that reminds",
    hook("agent-prompt", { prompt: `Why does ${rareWord} fail?` }, /recorded earlier/),
    5,
  );
  compare(
    "prompt hook, nothing stands out",
    hook("agent-prompt", { prompt: "Retry the webhook after a timeout" }, SILENCE),
    5,
  );
  compare("stop hook, no evidence", hook("agent-idle", {}, SILENCE), undefined, SLOW_RUNS);

  prepare();
  const replies = Array.from({ length: CALLS }, (_, number) => bench.run(read(join(clone, sourceFile(number)))));
  const texts = replies
    .filter(Boolean)
    .map((reply) => JSON.parse(reply).hookSpecificOutput.additionalContext as string);
  const { length } = texts.join("");
  const verdict = `${length <= MOST_CHARACTERS ? "meets" : "MISSES"} ${MOST_CHARACTERS}`;
  printRow(`characters added by ${CALLS} reads of source files`, String(length), verdict, `${texts.length} reminders`);

  const recordElsewhere = () => bench.run(bench.memnyx(`${clone}-1`, "remember", sentence(`new ${++serial}`)));
  compare(
    "first tool hook after memory has changed",
    { ...read(uncited, SILENCE), prepare: recordElsewhere },
    undefined,
    SLOW_RUNS,
  );
  compare("start hook", start, undefined, SLOW_RUNS);
}
