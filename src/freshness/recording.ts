import { editLines, linesIn, splitLines } from "../markdown/lines.js";
import { citationsOf } from "../model/entry/citations.js";
import type { Entry, PlacedEntry } from "../model/entry/entry.js";
import { neverGoesStale } from "../model/entry/kinds.js";
import { replaceMetadata } from "../model/entry/metadata.js";
import { reparse, type Session } from "../model/session/session.js";
import { codeHistoryOf } from "../project/history/code-history.js";
import type { Locked, Scope } from "../project/scope.js";
import { readPrivateFiles } from "../sessions/private.js";
import { writeAtomically } from "../store/writes.js";
import { quoted } from "../text/display.js";
import { codeInWorkTree } from "./code/work-tree.js";
import { keepDraft, readDraft } from "./drafts.js";
import { baselineOf, citedPaths, type Followed, followCitations, shownCitations } from "./following/follow.js";
import { Outlines } from "./following/outlines.js";
import type { CodeView } from "./following/search.js";

// What `remember` and `finalize` do about citations.

function viewOfWorkTree(scope: Scope): CodeView & { save(): void } {
  const [code, outlines] = [codeInWorkTree({ ...scope, root: scope.here.root }), new Outlines(scope.cache)];
  function save() {
    outlines.save();
    code.history?.save();
  }
  return { code, outlines, save };
}

/** An entry's citations in the work tree as it is, followed from where they were when it was recorded. */
async function citationsNow({ cache, layout }: Scope, view: CodeView, entry: Entry): Promise<Followed[]> {
  if (neverGoesStale(entry)) return [];
  const paths = citedPaths(view.code, citationsOf(entry), layout.session("-"));
  return followCitations(view, entry, paths, readDraft(cache, entry.id), { renewing: true });
}

/** Takes note of the code that a new entry cites. `warnings` name its evidence that leads nowhere. */
export async function noteCitations(scope: Scope, entry: Entry): Promise<{ baseline: string[]; warnings: string[] }> {
  const view = viewOfWorkTree(scope);
  const followed = await citationsNow(scope, view, entry);
  keepDraft(scope.cache, entry.id, followed);
  view.save();
  const asEvidence = citationsOf({ text: "", evidence: entry.evidence });
  const problems = shownCitations(followed, [])
    .filter(({ path, isImplied }) => !isImplied && asEvidence.some(({ ref }) => ref === path))
    .flatMap(
      (one) =>
        problemWith(
          one,
          followed.find(({ ref }) => ref === one.path),
        ) ?? [],
    );
  const commits = asEvidence.flatMap(({ ref, form }) => (form === "commit" ? ref : []));
  const unknown = codeHistoryOf(scope).unknownAmong(commits);
  const hint = `If that is a slip, record the entry again with --supersedes ${entry.id}.`;
  const all = [...problems, ...[...unknown].map((commit) => `Commit ${commit} is not in this clone.`)];
  return { baseline: baselineOf(followed), warnings: all.map((problem) => `${quoted(problem, 400)} ${hint}`) };
}

function problemWith(
  { ref, path, place, state, found, now }: Followed,
  whole: Followed | undefined,
): string | undefined {
  if (whole?.state === "gone") return `The evidence ${ref} names a path that does not exist.`;
  if (whole?.state === "moved") return `The evidence ${ref} names a path that is now ${whole.now ?? now}.`;
  if (!place || found || (state === "unknown" && !whole?.found)) return undefined;
  return "symbol" in place
    ? `The evidence ${ref} names nothing that ${path} defines.`
    : `The evidence ${ref} names lines that hold no code.`;
}

/** Gives each entry of a session that is being finalized the baseline of the code as the session leaves it. */
export async function withBaselines(scope: Locked, session: Session): Promise<Session> {
  const view = viewOfWorkTree(scope);
  async function rewritten(text: string, entries: readonly PlacedEntry[]): Promise<string> {
    const document = splitLines(text);
    const edits = [];
    for (const entry of entries.filter(({ stamped }) => stamped)) {
      const baseline = baselineOf(await citationsNow(scope, view, entry));
      if (baseline.length === 0) continue;
      const lines = replaceMetadata(linesIn(document, entry).join("\n"), { ...entry, baseline }).split("\n");
      edits.push({ start: entry.start, end: entry.end, lines });
    }
    return editLines(document, edits);
  }
  const text = await rewritten(session.text, session.entries);
  const kept = scope.journal.readOnly ? undefined : readPrivateFiles(scope).find((one) => one.session === session.id);
  if (kept) {
    const renewed = await rewritten(kept.text, kept.entries);
    if (renewed !== kept.text) scope.apply(() => writeAtomically(kept.file, renewed, { durable: true, mode: 0o600 }));
  }
  view.save();
  return reparse(session, text);
}
