import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { callerVariables } from "../agents/caller.js";
import { isPlainId } from "../agents/payload.js";
import type { AgentProfile, JsonObject } from "../agents/profiles/profile.js";
import { PROFILES } from "../agents/profiles.js";
import { withPresentRun } from "../agents/runs.js";
import type { Env } from "../env.js";

/** The coding agent that the client says it is, as in `codex-mcp-client`. Undefined for any other program. */
export function agentBehind(server: Server): AgentProfile | undefined {
  const words = server.getClientVersion()?.name.toLowerCase().split(/\W+/) ?? [];
  return PROFILES.find(({ id }) => words.includes(id));
}

/** With the id of the agent's session that makes this call: from the call itself, or as its hooks have noted it. */
export function asCaller(env: Env, agent: AgentProfile | undefined, meta: JsonObject | undefined): Env {
  if (!agent) return env;
  const given = agent.mcp.sessionKey && meta?.[agent.mcp.sessionKey];
  if (!isPlainId(given)) return withPresentRun(env, agent);
  return { ...env, variables: { ...env.variables, ...callerVariables(agent, given) } };
}
