import { wordsOf } from "../text/words.js";

/** A writer may fold into shared memory. An exporter's entries stay in its sessions until a writer folds them. */
export type Authority = "writer" | "exporter";

export interface Member {
  name: string;
  role: string;
  track?: string | undefined;
  duties?: string | undefined;
  authority: Authority;
}

export interface Identity extends Omit<Member, "name"> {
  /** Null when nobody gave one. */
  name: string | null;
  /** The roster that names the agent; null for a general engineer. */
  roster: string | null;
}

export interface Roster {
  path: string;
  members: Member[];
}

const GREETING = /^\s*(?:(?:good \p{L}+|morning|hello|hey|hi)[\s,]+(\p{L}+)|@(\p{L}+)|(\p{L}+)\s*[,:])/iu;

/** The member that `name` names; else the one that the intent greets; else a general engineer. */
export function identify(roster: Roster | undefined, name: string | undefined, intent = ""): Identity {
  const greeted = roster && GREETING.exec(intent)?.slice(1).find(Boolean);
  const member = memberNamed(roster, name) ?? memberNamed(roster, greeted);
  if (member && roster) return { ...member, roster: roster.path };
  return { name: name ?? null, role: "general engineer", authority: "writer", roster: null };
}

/** What is left of an intent without its greeting to this agent. */
export function withoutGreeting(intent: string, { name }: Identity): string {
  if (!name) return intent;
  const [greeting = "", ...names] = GREETING.exec(intent) ?? [];
  const isForAgent = names.some((greeted) => greeted && name.toLowerCase().startsWith(greeted.toLowerCase()));
  return isForAgent ? intent.slice(greeting.length).replace(/^[\s,.:!–—-]+/, "") : intent;
}

function memberNamed(roster: Roster | undefined, name: string | undefined): Member | undefined {
  if (!roster || !name) return undefined;
  const key = (text: string) => wordsOf(text).join(" ");
  return (
    roster.members.find((member) => key(member.name) === key(name)) ??
    roster.members.find((member) => key(member.name).startsWith(`${key(name)} `))
  );
}
