import { readObjects } from "../git/objects.js";
import { literal } from "../git/pathspecs.js";
import { fields, type Git } from "../git/run.js";
import { headingOn } from "../markdown/heading-line.js";
import type { Layout } from "../model/layout.js";
import type { PathHistory } from "../project/history/path-history.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import { shortHash } from "../text/hash.js";
import { onceEach, onceOnly } from "../text/once.js";
import { type Code, codeFile, NO_TRAIL } from "./code/code.js";
import { baselineOf, type CitedPath, citedPaths, followCitations } from "./following/follow.js";
import type { Baseline } from "./following/marks.js";
import { besideItsFile } from "./following/paths.js";
import type { CodeView } from "./following/search.js";

/** A commit that adds an entry to a session, or finalizes it. One that only takes an entry out changes neither line. */
const RECORDS_OR_FINALIZES = [
  "--diff-filter=AM",
  "--no-renames",
  "--no-textconv",
  String.raw`-G^(state|entries): |^\|`,
];
/** After so many questions about single sessions, one about all of them is quicker. */
const SESSIONS_ASKED_SINGLY = 5;
const UNCOMMITTED = "uncommitted";

interface BlamedLine {
  commit: string;
  time: number;
  text: string;
}

/** Baselines for the entries that store none: the code at the commit that last changed each. */
export class PastBaselines {
  readonly #history: PathHistory;
  readonly #layout: Layout;
  readonly #revisions: string[];
  #asked = 0;
  readonly #blame = onceEach((path) => blame(this.#history, path, this.#revisions));
  readonly #sessionCommits = onceOnly(() => sessionCommits(this.#history, this.#layout));

  /** With `isCheckedOut`, entries are read from the work tree, and may have uncommitted edits. */
  constructor(history: PathHistory, layout: Layout, { isCheckedOut = true } = {}) {
    this.#revisions = isCheckedOut ? [] : [history.head];
    this.#history = history;
    this.#layout = layout;
  }

  /** Undefined where history cannot tell. */
  async of(entry: MemoryEntry, paths: readonly CitedPath[], view: CodeView): Promise<Baseline | undefined> {
    const commit = this.#commitOf(entry);
    if (commit === UNCOMMITTED) return baselineOf(await followCitations(view, entry, paths, [], { renewing: true }));
    if (!commit || this.#history.cut.has(commit)) return undefined;
    const question = `baseline at ${commit} ${shortHash(JSON.stringify([entry.text, entry.why, entry.evidence]))}`;
    return view.outlines.kept(question, async () => {
      const names = paths.flatMap((one) => [one.ref, besideItsFile(one), one.at ?? one.ref]);
      const code = filesAtCommit(this.#history.git, commit, [...new Set(names)]);
      const then = citedPaths(code, entry.citations, entry.origin.path);
      return baselineOf(await followCitations({ ...view, code }, entry, then, [], { renewing: true }));
    });
  }

  #commitOf(entry: MemoryEntry): string | undefined {
    const { origin, line, foldedFrom = origin.session } = entry;
    if (origin.reach === "history") return /\b[\da-f]{7,}$/.exec(origin.path)?.[0];
    if (origin.reach !== "here" && origin.reach !== "ahead") return undefined;
    // Fold may run long after the session, when the code has changed again.
    const recorded = foldedFrom && this.#sessionCommit(this.#layout.session(foldedFrom));
    if (recorded || origin.reach === "ahead") return recorded;
    return this.#history.about(origin.path, `last change ${origin.content} ${line}`, () => {
      const lines = linesOfEntry(this.#blame(origin.path), entry);
      if (lines.length === 0 || lines.some(({ commit }) => !/[^0]/.test(commit))) return UNCOMMITTED;
      return lines.reduce((latest, one) => (one.time > latest.time ? one : latest)).commit;
    });
  }

  #sessionCommit(path: string): string | undefined {
    return this.#history.about(path, "recorded", () =>
      ++this.#asked > SESSIONS_ASKED_SINGLY
        ? this.#sessionCommits().get(path)
        : this.#history.latest(path, RECORDS_OR_FINALIZES),
    );
  }
}

function sessionCommits({ git, head }: PathHistory, { dir }: Layout): Map<string, string> {
  const options = ["--format=%x01%H", "--name-only", "-z", "--no-notes", ...RECORDS_OR_FINALIZES];
  const commits = fields(git.ask(["log", ...options, head, "--", literal(dir)]), "\0")
    .join("\n")
    .split("\x01");
  const pairs = commits.flatMap((commit) => {
    const [id = "", ...paths] = fields(commit);
    return paths.map((path) => [path, id] as const);
  });
  return new Map(pairs.reverse());
}

/** Empty for a file that is not committed. */
function blame({ git }: PathHistory, path: string, revisions: readonly string[]): BlamedLine[] {
  const output =
    git.ask(["blame", "--line-porcelain", "-w", "--no-textconv", "--ignore-revs-file=", ...revisions, "--", path]) ??
    "";
  const lines = output.matchAll(/^([\da-f]{40,}) \d+ \d+.*\n(?:.*\n)*?committer-time (\d+)\n(?:.*\n)*?\t(.*)/gm);
  return Array.from(lines, ([, commit = "", time, text = ""]) => ({ commit, time: Number(time), text }));
}

/** A record reaches to the next heading of its rank, and a list item or paragraph to the next one. */
function linesOfEntry(lines: readonly BlamedLine[], { line, lastLine, title }: MemoryEntry): BlamedLine[] {
  if (lastLine) return lines.slice(line - 1, lastLine);
  const rest = lines.slice(line - 1);
  const opening = rest[0]?.text ?? "";
  const rank = headingOn(opening)?.level;
  if (!rank && title && line === 1) return rest;
  const indent = opening.search(/\S/);
  const nextBlock = new RegExp(String.raw`^\s*$|^ {0,${Math.max(indent, 0)}}([-*+|{]|\d+[.)] |#)`);
  const isNext = (text: string) => (rank ? (headingOn(text)?.level ?? Infinity) <= rank : nextBlock.test(text));
  const end = rest.findIndex(({ text }, index) => index > 0 && isNext(text));
  return end < 0 ? rest : rest.slice(0, end);
}

/** Just these files of a commit. */
function filesAtCommit(git: Git, commit: string, paths: readonly string[]): Code {
  const objects = readObjects(
    git,
    paths.map((path) => `${commit}:${path}`),
  );
  const objectAt = (path: string) => objects.get(`${commit}:${path}`);
  return {
    has: (path) => objectAt(path) !== undefined,
    trackedFiles: () => paths.filter(objectAt),
    leftOut: () => [],
    ignored: () => [],
    read: async (path) => codeFile(path, objectAt(path)?.bytes),
    trail: NO_TRAIL,
  };
}
