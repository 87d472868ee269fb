import { isDurable } from "../../model/entry/kinds.js";
import type { PreparedItem } from "../document/patch.js";

export type Gate = "vague" | "session-framing" | "short-lived" | "evidence";

/** A doubt about an item. The gates read words and look things up in git, so they can be wrong. */
export interface Flag {
  text: string;
  gate: Gate;
  reason: string;
  /** Whether the item was left out for it. */
  heldBack: boolean;
}

export interface Proof {
  /** The pieces of evidence that name a path or a commit which is not there. */
  missing: ReadonlySet<string>;
  /** True when git shows no work at all since the session began. */
  nothingChanged: boolean;
}

const VAGUE_START =
  /^(?:(?:we|i) )?(?:work(?:ed|ing)? on|look(?:ed|ing) (?:at|into)|made (?:some |good )?progress|played (?:around )?with|poked (?:at|around)|continued? work|did (?:some )?work)\b/i;
const VAGUE_OBJECT =
  /\b(?:(?:some|various|several|misc(?:ellaneous)?|a few|minor|general) (?:\w+ )?(?:things|stuff|changes|improvements|fixes|updates|tweaks|issues|bugs|cleanups?)|stuff)\b/i;
const BARE_CLAIM = /^(?:improved|updated|fixed|refactored|tweaked|cleaned up|changed)(?: the)?(?: [a-z]+){0,2}\.?$/;
const CONCRETE = /[\d`]|\w[/_.]\w/;
const SESSION_FRAMING =
  /\b(?:(?:in|during) (?:this|today's|yesterday's|the (?:last|previous)|the \w+ \d+(?:st|nd|rd|th)?) (?:session|conversation|chat)\b(?! (?:cookie|store|token|id|file|table))|(?:this session|today|yesterday|this morning|this afternoon),? (?:we|i)\b)|^this session\b/i;
const PASSING =
  /\b(?:for now|right now|for today|at the moment|temporarily|(?:currently|still) (?:debugging|trying|investigating|running)|wip)\b|^(?:debugging|trying|reran|re-ran|ran|restarted)\b/i;
const WORK_CLAIM = /^(?:implemented|shipped|deployed|merged|released|migrated)\b/i;
const PASSING_COMMIT = /^(?:(?:fixup|squash|amend)!|(?:wip|tmp|temp|typo|oops)\b)/i;

function isVague(text: string): boolean {
  const lowered = text.charAt(0).toLowerCase() + text.slice(1);
  return !CONCRETE.test(text) && (VAGUE_START.test(text) || VAGUE_OBJECT.test(text) || BARE_CLAIM.test(lowered));
}

function doubtAbout(item: PreparedItem, proof: Proof): Omit<Flag, "text"> | undefined {
  const held = (gate: Gate, reason: string) => ({ gate, reason, heldBack: true });
  // Ticking or removing an item puts no new claim in the file.
  if (item.remove || item.onlyIfListed) return undefined;
  const isMeantToLast = item.kind !== undefined && isDurable(item.kind);
  if (SESSION_FRAMING.test(item.text.replaceAll("’", "'"))) {
    return held("session-framing", "It tells what happened in a session. Say what is true now.");
  }
  if (!item.done && !item.why && isVague(item.text)) return held("vague", "It makes no concrete claim.");
  if (isMeantToLast && (item.decay ? item.decay === "short" : PASSING.test(item.text))) {
    return held("short-lived", "It is unlikely to hold in 30 days.");
  }
  const missing = item.evidence?.filter((one) => proof.missing.has(one)) ?? [];
  if (missing.length > 0) return held("evidence", `Its evidence was not found: ${missing.join(", ")}.`);
  if (proof.nothingChanged && WORK_CLAIM.test(item.text)) {
    return { gate: "evidence", reason: "Git shows no commit or change since the session began.", heldBack: false };
  }
  return undefined;
}

/** The items that pass, and the doubts. With `keepAll`, or an item's `keep`, a doubt is only reported. */
export function applyGates(
  items: readonly PreparedItem[],
  proof: Proof,
  keepAll: boolean,
): { passed: PreparedItem[]; flags: Flag[] } {
  const passed: PreparedItem[] = [];
  const flags: Flag[] = [];
  for (const item of items) {
    const doubt = doubtAbout(item, proof);
    const heldBack = Boolean(doubt?.heldBack && !keepAll && !item.keep);
    if (doubt) flags.push({ text: item.text, ...doubt, heldBack });
    if (!heldBack) passed.push(item);
  }
  return { passed, flags };
}

/** Whether a commit's subject tells of an outcome. */
export function isTelling(subject: string): boolean {
  return subject.trim() !== "" && !PASSING_COMMIT.test(subject) && !isVague(subject);
}
