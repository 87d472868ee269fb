import { AGENT_HOOKS, type AgentHook } from "../../agents/profiles/profile.js";
import { listOfAgents, PROFILES, profileNamed } from "../../agents/profiles.js";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { type Command, type CommandOutput, EXIT } from "../terminal/command.js";
import { readStandardInput, safeJson } from "../terminal/streams.js";

const HELP = "See `git memnyx help hook`.";

export const command: Command<{ name: string; args: string[] }> = {
  summary: "run one of memnyx's hooks",
  options: {
    name: {
      type: "text",
      argument: "<name>",
      help: `post-checkout, pre-push or post-merge; for an agent, ${AGENT_HOOKS.join(", ")}`,
    },
    args: {
      type: "list",
      argument: "[args...]",
      help: `what git gives that hook; or the agent (${listOfAgents()}), whose JSON is on standard input`,
    },
  },
  examples: [`echo '{}' | git memnyx hook agent-start ${PROFILES[0]?.id}`],
  async run({ env, options: { name, args } }) {
    const agentHook = AGENT_HOOKS.find((hook) => hook === name);
    return agentHook ? forAgent(agentHook, args, env) : forGit(name, args, env);
  },
};

async function forAgent(hook: AgentHook, [agent = ""]: string[], env: Env): Promise<CommandOutput> {
  const profile = profileNamed(agent);
  if (!profile) throw new MemnyxError("usage", `${hook} needs an agent: one of ${listOfAgents()}.`, HELP);
  const { runAgentHook } = await import("../../hooks/agent.js");
  // Input that is not UTF-8 is as malformed as input that is not JSON, and neither may fail the agent.
  const input = process.stdin.isTTY ? "" : await readStandardInput().catch(() => "");
  const reply = await runAgentHook(hook, profile, input, env);
  return { data: reply ?? {}, text: reply ? safeJson(reply) : "" };
}

async function forGit(name: string, args: string[], env: Env): Promise<CommandOutput> {
  const { isGitHook, runGitHook } = await import("../../hooks/run.js");
  if (!isGitHook(name)) throw new MemnyxError("usage", `There is no hook "${name}".`, HELP);
  const data = { stop: await runGitHook(name, args, process.stderr.fd, env) };
  return { data, text: "", exitCode: data.stop ? EXIT.failure : EXIT.fine };
}
