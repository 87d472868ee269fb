import { buffer } from "node:stream/consumers";
import { AGENT_HOOKS, AGENT_IDS, type AgentHook, profileNamed } from "../../agents/profiles.js";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { type Command, EXIT, type Report } from "../terminal/command.js";

const HELP = "See `git memnyx help hook`.";

export const command: Command = {
  summary: "run one of memnyx's hooks",
  args: {
    "<name>": `post-checkout, pre-push or post-merge; for an agent, ${AGENT_HOOKS.join(", ")}`,
    "[args...]": `what git gives that hook; or the agent (${AGENT_IDS.join(", ")}), whose JSON is on standard input`,
  },
  examples: ["echo '{}' | git memnyx hook agent-start claude"],
  async run({ env, args: [name = "", ...rest] }) {
    const args = rest.flat().filter((arg) => arg !== undefined);
    const agentHook = AGENT_HOOKS.find((hook) => hook === name);
    return agentHook ? forAgent(agentHook, args, env) : forGit(name, args, env);
  },
};

async function forAgent(hook: AgentHook, [agent = ""]: string[], env: Env): Promise<Report> {
  const profile = profileNamed(agent);
  if (!profile) throw new MemnyxError("usage", `${hook} needs an agent: one of ${AGENT_IDS.join(", ")}.`, HELP);
  const { runAgentHook } = await import("../../hooks/agent.js");
  // Bytes that are not UTF-8 may be in a field that we do not read, so they are no error here.
  const input = process.stdin.isTTY ? "" : (await buffer(process.stdin)).toString();
  const reply = await runAgentHook(hook, profile, input, env);
  return { data: reply ?? {}, text: reply ? JSON.stringify(reply) : "" };
}

async function forGit(name: string, args: string[], env: Env): Promise<Report> {
  const { isGitHook, runGitHook } = await import("../../hooks/run.js");
  if (!isGitHook(name)) throw new MemnyxError("usage", `There is no hook "${name}".`, HELP);
  const stop = await runGitHook(name, args, process.stderr.fd, env);
  return { data: { stop }, text: "", exitCode: stop ? EXIT.failure : EXIT.fine };
}
