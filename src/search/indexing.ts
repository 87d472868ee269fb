import { citedPaths } from "../model/entry/cited-paths.js";
import type { Entry } from "../model/entry/entry.js";
import { entryDigest } from "../model/entry/entry-digest.js";
import { dateOf } from "../text/time.js";
import { searchTerms } from "../text/words.js";
import type { IndexedEntry } from "./source-contents.js";

export interface FoundEntry extends Entry {
  /** Zero-based. */
  start?: number;
  stamped?: boolean;
  /** The session that it was folded from. */
  source?: string | undefined;
  supersededBy?: string | undefined;
  /** More words to find it by, such as the heading that it stands under. */
  context?: string | undefined;
}

/** `fallbackTime` dates an entry that has no time of its own. */
export function indexEntry(found: FoundEntry, fallbackTime?: string): IndexedEntry {
  const { id, kind, text, why, evidence, decay, done, supersededBy } = found;
  const at = found.at ?? fallbackTime ?? "";
  const time = Date.parse(at) || undefined;
  const unlessEmpty = (list: string[]) => (list.length > 0 ? list : undefined);
  const whole = [text, why ?? "", ...evidence].join("\n");
  const paths = citedPaths(whole);
  return {
    id,
    kind,
    text,
    why,
    evidence: unlessEmpty(evidence),
    date: time === undefined ? undefined : dateOf(at),
    time,
    decay,
    supersedes: unlessEmpty(found.supersedes),
    buildsOn: unlessEmpty(found.buildsOn),
    done,
    supersededBy,
    foldedFrom: found.source,
    typed: found.stamped === false || undefined,
    line: (found.start ?? 0) + 1,
    terms: searchTerms(`${whole}\n${found.context ?? ""}`),
    paths: unlessEmpty(paths),
    mentions: unlessEmpty(mentionsIn(whole).filter((path) => !paths.includes(path))),
    digest: entryDigest(found),
  };
}

function mentionsIn(text: string): string[] {
  const words = text.split(/[\s`'"(),;]+/).map((word) => word.replaceAll(/^\.\/|[.:!?]$/g, ""));
  return [
    ...new Set(words.filter((word) => /^[\w.@-]+(\/[\w.@-]+)+$|^\.[a-z][\w.-]+$|^[\w-]+\.[a-z]{2,4}$/.test(word))),
  ];
}
