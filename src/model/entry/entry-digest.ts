import { comparableText } from "../../text/compare.js";
import { shortHash } from "../../text/hash.js";
import type { Entry } from "./entry.js";
import { isDurable } from "./kinds.js";

/** Equal for two entries that say the same. Fold takes durable entries of any kind for duplicates; breadcrumbs repeat by nature. */
export function entryDigest({ id, kind, done, text }: Pick<Entry, "id" | "kind" | "done" | "text">): string {
  return shortHash([isDurable(kind) || kind, kind === "breadcrumb" && id, done, comparableText(text)].join(), 10);
}
