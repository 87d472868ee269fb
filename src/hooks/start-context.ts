import type { AgentProfile } from "../agents/profiles/profile.js";
import type { BriefResult } from "../brief/write.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { brief } from "../operations/brief.js";
import { openScope } from "../project/open/any-scope.js";
import type { Scope } from "../project/scope.js";
import { bindCaller } from "../sessions/bind-caller.js";
import { oneLine, printable, shorten } from "../text/display.js";

/** The rest of the agent's cap is for notices. */
const BRIEF_SHARE = 0.9;
const NOTICE_LENGTH = 300;

/** The brief, within the agent's cap. A hook's standard error reaches nobody, so warnings follow it as notices. */
export async function startContext(env: Env, profile: AgentProfile): Promise<string> {
  const scope = await openScope(env, { anywhere: true });
  const { text, warnings } = await fittingBrief(scope, profile);
  // Only now: the brief offers an open session as interrupted unless it is already this agent's.
  // Many agents share a folder, so there a session is nobody's until it is started or resumed.
  const unbound = scope.repository ? await whyUnbound(scope) : [];
  let context = text;
  for (const warning of new Set([...unbound, ...warnings])) {
    const longer = `${context}\n\nNotice: ${shorten(printable(oneLine(warning)), NOTICE_LENGTH)}`;
    if (shareOfCap(profile, longer) <= 1) context = longer;
  }
  return context;
}

/** A smaller budget keeps what matters most and counts the rest, which cutting a brief short would not. */
async function fittingBrief({ env, config }: Scope, profile: AgentProfile): Promise<BriefResult> {
  let budget = Math.min(config.brief.budget, BRIEF_SHARE * profile.contextCap.amount);
  for (;;) {
    const result = await brief(env, { budget: Math.ceil(budget) });
    const share = shareOfCap(profile, result.text);
    if (share <= 1) return result;
    budget = (result.text.length * BRIEF_SHARE) / share;
  }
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
function shareOfCap({ contextCap: { amount, unit } }: AgentProfile, text: string): number {
  return (unit === "bytes" ? Buffer.byteLength(text) : text.length) / amount;
}
