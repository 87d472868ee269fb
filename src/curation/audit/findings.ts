import type { Finding } from "../../model/finding.js";
import type { LockedSite } from "../site/site.js";

export interface Remedy {
  /** What it does, as an order: "Delete …". */
  action: string;
  /** Does it, if what was found still holds. Returns false if not. */
  apply(site: LockedSite): boolean;
}

/** A finding, with its clean-up if it has one that needs no judgement. */
export type Fixable = Finding & { remedy?: Remedy | undefined };

export function warning(
  rule: string,
  path: string | null,
  line: number | null,
  message: string,
  hint: string,
): Finding {
  return { rule, severity: "warning", path, line, message, hint };
}
