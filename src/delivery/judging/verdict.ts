import type { State } from "../../model/session/marker.js";
import { shellWord } from "../../text/shell.js";

export type Delivery =
  "empty" | "uncommitted" | "committed" | "pushed" | "landed" | "stranded" | "abandoned" | "unknown";

/** A branch, or a detached HEAD, whose tip holds all of a session. */
export interface Carrier {
  /** As the user would name it: `feat`, `origin/feat`. */
  name: string;
  pushed: boolean;
  /** It has merged already, so it will carry nothing more. */
  merged: boolean;
}

export interface DeliveryFacts {
  state: State;
  empty: boolean;
  /** `removed`: a commit on the default branch deleted it. */
  onDefault: "held" | "removed" | "absent";
  /** A commit on the session's own branch deleted it. */
  withdrawn: boolean;
  /** False in a shallow clone whose history stops too soon, or when a copy could not be read. */
  historyComplete: boolean;
  carriers: readonly Carrier[];
  branch: { name: string | undefined; fate: "live" | "merged" | "gone" };
  /** `waiting`: it has something to commit, or will have when the user returns to the branch. */
  worktree: "waiting" | "clean" | "gone";
  /** Where its worktree is now, if that or the clone was moved and git has lost the link between them. */
  movedWorktree: string | undefined;
  /** The tool that makes the commits in its worktree, if git's user does not. */
  managedBy?: string | undefined;
  /** The live branch that its work travels on without it. */
  workTravelsOn: string | undefined;
}

export interface DeliveryVerdict {
  delivery: Delivery;
  /** A phrase that completes "it is stranded: …". */
  reason: string;
}

/** The verdicts that need no more than the session and the default branch. */
export const VERDICTS = {
  abandoned: { delivery: "abandoned", reason: "it was given up" },
  empty: { delivery: "empty", reason: "nothing is recorded" },
  landed: { delivery: "landed", reason: "it is on the default branch" },
  removed: { delivery: "landed", reason: "it landed, and a later commit removed it" },
} satisfies Record<string, DeliveryVerdict>;

export function judgeDelivery(facts: DeliveryFacts): DeliveryVerdict {
  const verdict = (delivery: Delivery, reason: string): DeliveryVerdict => ({ delivery, reason });
  const { branch, worktree } = facts;
  if (facts.state === "abandoned") return VERDICTS.abandoned;
  if (facts.empty) return VERDICTS.empty;
  if (facts.onDefault === "held") return VERDICTS.landed;
  if (facts.onDefault === "removed") return VERDICTS.removed;
  if (facts.withdrawn) return verdict("abandoned", "a commit on its branch removed it");
  if (!facts.historyComplete) return verdict("unknown", "the history at hand cannot tell; fetch it in full");
  if (facts.workTravelsOn) return verdict("stranded", `its work is on ${facts.workTravelsOn}, which lacks it`);

  const live = facts.carriers.filter(({ merged }) => !merged);
  const waiting = worktree === "waiting" && branch.fate === "live";
  if (waiting && facts.managedBy) return verdict("uncommitted", `${facts.managedBy} has not put it on a branch yet`);
  if (waiting) return verdict("uncommitted", "it has changes that are not committed");
  const carrier = live.find(({ pushed }) => pushed) ?? live[0];
  if (carrier) return verdict(carrier.pushed ? "pushed" : "committed", `it is on ${carrier.name}`);

  if (facts.movedWorktree) {
    const repair = `git worktree repair ${shellWord(facts.movedWorktree)}`;
    return verdict("unknown", `its worktree or this clone was moved; run \`${repair}\``);
  }
  if (branch.fate === "merged") return verdict("stranded", `${branch.name ?? "its work"} merged without it`);
  if (facts.carriers[0]) return verdict("stranded", `${facts.carriers[0].name} merged without it`);
  if (branch.fate === "gone" && branch.name) return verdict("stranded", `its branch ${branch.name} is gone`);
  return verdict("stranded", worktree === "gone" ? "its worktree is gone" : "its commit was dropped");
}
