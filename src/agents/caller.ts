import type { Env } from "../env.js";
import type { AgentProfile } from "./profiles/profile.js";
import { PROFILES } from "./profiles.js";

/** The coding agent whose shell a command runs in. */
export interface Caller {
  agent: string;
  sessionId: string | undefined;
}

/** From the environment alone. An agent that gives a session's id comes before one that only shows it is there. */
export function callerFrom(variables: Env["variables"]): Caller | undefined {
  const { MEMNYX_AGENT: agent = "agent", MEMNYX_AGENT_SESSION_ID: ownId } = variables;
  if (ownId) return { agent, sessionId: ownId };
  for (const { caller, sessionVariables } of PROFILES) {
    const sessionId = sessionVariables.map((name) => variables[name]).find(Boolean);
    if (sessionId) return { agent: caller, sessionId };
  }
  const present = PROFILES.find(({ shellVariable }) => shellVariable && variables[shellVariable]);
  return present && { agent: present.caller, sessionId: undefined };
}

/** The variables by which memnyx's own hooks, which learn the id from their input, name a session to `callerFrom`. */
export function callerVariables({ caller }: AgentProfile, sessionId: string): Record<string, string> {
  return { MEMNYX_AGENT: caller, MEMNYX_AGENT_SESSION_ID: sessionId };
}

export function withoutSessionIds(variables: Env["variables"]): Env["variables"] {
  const names = ["MEMNYX_AGENT_SESSION_ID", ...PROFILES.flatMap(({ sessionVariables }) => sessionVariables)];
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !names.includes(name)));
}
