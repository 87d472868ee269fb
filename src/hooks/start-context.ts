import type { AgentProfile } from "../agents/profiles/profile.js";
import type { BriefResult } from "../brief/write.js";
import { MemnyxError } from "../errors.js";
import { briefIn } from "../operations/brief.js";
import type { Scope } from "../project/scope.js";
import { bindCaller } from "../sessions/bind-caller.js";
import { oneLine, printable, shorten } from "../text/display.js";

/** The rest of the agent's cap is for notices. */
const BRIEF_SHARE = 0.9;
const SUBAGENT_SHARE = 0.5;
const NOTICE_LENGTH = 300;

export type GivenBrief = Pick<BriefResult, "text" | "entries">;

/** The brief, within the agent's cap. A hook's standard error reaches nobody, so warnings follow it as notices. */
export async function startContext(scope: Scope, profile: AgentProfile): Promise<GivenBrief> {
  const { text, warnings, entries } = await fittingBrief(scope, profile, scope.config.brief.budget);
  // Only now: the brief offers an open session as interrupted unless it is already this agent's.
  const unbound = await whyUnbound(scope);
  let context = text;
  for (const warning of new Set([...unbound, ...warnings])) {
    const longer = `${context}\n\nNotice: ${shorten(printable(oneLine(warning)), NOTICE_LENGTH)}`;
    if (shareOfCap(profile, longer) <= 1) context = longer;
  }
  return { text: context, entries };
}

/** A subagent has one task and little room, and opens no session of its own. */
export function subagentContext(scope: Scope, profile: AgentProfile): Promise<GivenBrief> {
  return fittingBrief(scope, profile, scope.config.brief.budget * SUBAGENT_SHARE);
}

/** A smaller budget keeps what matters most and counts the rest, which cutting a brief short would not. */
function fittingBrief(scope: Scope, profile: AgentProfile, most: number): Promise<BriefResult> {
  const budget = Math.ceil(Math.min(most, BRIEF_SHARE * profile.contextCap.amount));
  return briefIn(scope, { budget }, (text) => {
    const share = shareOfCap(profile, text);
    return share > 1 ? Math.ceil((text.length * BRIEF_SHARE) / share) : undefined;
  });
}

async function whyUnbound(scope: Scope): Promise<string[]> {
  try {
    await bindCaller(scope);
    return [];
  } catch (error) {
    if (!(error instanceof MemnyxError)) throw error;
    return error.code === "busy" ? [] : [`${error.message} ${error.hint}`];
  }
}

/** The part of the agent's context cap that a text takes: above 1, it does not fit. */
export function shareOfCap({ contextCap: { amount, unit } }: AgentProfile, text: string): number {
  return (unit === "bytes" ? Buffer.byteLength(text) : text.length) / amount;
}
