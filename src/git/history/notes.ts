import { commitSubject } from "../../model/session/commit-message.js";
import { linesOfNote, NOTES_REF, notePath } from "../../model/session/note.js";
import { readBlobs, readObjects } from "../objects.js";
import { resolveCommit } from "../refs.js";
import { fields, type Git, gitFailure } from "../run.js";
import { filesBeyond } from "../trees.js";
import { isAncestor } from "./commits.js";

// `git notes add` loses the notes of a writer beside it, and takes a process for each commit. So notes are written
// with `fast-import`, which moves the ref only if nobody else has.

/** Lines to add, by commit. */
export type NoteLines = Map<string, string[]>;

export interface StoredNote {
  path: string;
  text: string;
}

/** Every lost race means that another writer has won, so this is reached only by a ref that cannot be moved. */
const MAX_STALLS = 20;
const FALLBACK_IDENTITY = "memnyx <memnyx@localhost>";

export function notesTip(git: Git): string | undefined {
  return resolveCommit(git, NOTES_REF);
}

/**
 * By commit. A commit with no note is left out. `git notes list` would read every note of the repository, and a
 * lookup by path unpacks its trees anew for each commit: so this goes down the tree a level at a time.
 */
export function readNotes(git: Git, tip: string | undefined, commits: Iterable<string>): Map<string, StoredNote> {
  const found: { commit: string; path: string; blob: string }[] = [];
  let pending = tip === undefined ? [] : [...commits].map((commit) => ({ commit, tree: `${tip}^{tree}` }));
  for (let depth = 0; pending.length > 0; depth++) {
    const trees = readObjects(git, new Set(pending.map(({ tree }) => tree)));
    pending = pending.flatMap(({ commit, tree }) => {
      const rest = commit.slice(depth * 2);
      const idOf = (entry: string) => idInTree(trees.get(tree)?.bytes, entry, commit.length / 2);
      const blob = idOf(`100644 ${rest}`);
      if (blob) found.push({ commit, path: notePath(commit, depth), blob });
      const folder = blob ? undefined : idOf(`40000 ${rest.slice(0, 2)}`);
      return folder ? [{ commit, tree: folder }] : [];
    });
  }
  const texts = readBlobs(git, new Set(found.map(({ blob }) => blob)));
  return new Map(found.map(({ commit, path, blob }) => [commit, { path, text: texts.get(blob) ?? "" }]));
}

/** In a tree object, each entry is its mode and name, a zero byte, and its id as bytes. */
function idInTree(tree: Buffer | undefined, modeAndName: string, idBytes: number): string | undefined {
  const at = tree?.indexOf(`${modeAndName}\0`) ?? -1;
  const start = at + modeAndName.length + 1;
  return at < 0 ? undefined : tree?.toString("hex", start, start + idBytes);
}

/** The commits whose note holds one of these texts. */
export function commitsNoting(git: Git, tip: string, texts: readonly string[]): string[] {
  const args = ["grep", "-lzF", "--no-color", "--no-recurse-submodules", "-f", "-", tip, "--"];
  const found = fields(git.ask(args, { input: `${texts.join("\n")}\n` }), "\0");
  return found.map((name) => commitAt(name.slice(tip.length + 1)));
}

/** Adds the lines that the notes lack. Returns how many notes that changed. */
export function addToNotes(git: Git, additions: NoteLines, message: string): number {
  return swap(git, (tip) => {
    const edits = editsFor(git, tip, additions);
    return edits.length === 0 ? { changed: 0 } : commitNotes(git, tip, edits, message);
  });
}

/** Takes another clone's notes in. Both sides' lines are kept. Returns how many notes that changed. */
export function mergeNotes(git: Git, theirs: string): number {
  return swap(git, (tip) => {
    if (tip && isAncestor(git, theirs, tip)) return { changed: 0 };
    const base = tip && git.ask(["merge-base", tip, theirs]);
    const blobs = filesBeyond(git, base, [theirs], "").get(theirs) ?? new Map<string, string>();
    if (base === tip) return { changed: blobs.size, script: `reset ${NOTES_REF}\nfrom ${theirs}\n` };
    const texts = readBlobs(git, blobs.values());
    const notes = [...blobs].map(([path, blob]) => [commitAt(path), linesOfNote(texts.get(blob))] as const);
    const additions = new Map(notes.filter(([commit]) => /^[0-9a-f]{40,64}$/.test(commit)));
    return commitNotes(git, tip, editsFor(git, tip, additions), commitSubject("merge notes"), theirs);
  });
}

interface Update {
  changed: number;
  /** For `git fast-import`. */
  script?: string;
}

/** Compare-and-swap: plans again whenever the ref has moved meanwhile. */
function swap(git: Git, plan: (tip: string | undefined) => Update): number {
  const args = ["fast-import", "--quiet", "--date-format=raw"];
  let tip = notesTip(git);
  for (let stalls = 0; ; ) {
    const { changed, script } = plan(tip);
    if (script === undefined) return changed;
    const result = git.attempt(args, { input: script });
    if (result.status === 0) return changed;
    const moved = notesTip(git);
    if (moved === tip && (result.status > 1 || ++stalls === MAX_STALLS)) throw gitFailure(args, result);
    tip = moved;
  }
}

function editsFor(git: Git, tip: string | undefined, additions: NoteLines): StoredNote[] {
  const stored = readNotes(git, tip, additions.keys());
  return [...additions].flatMap(([commit, lines]) => {
    const note = stored.get(commit);
    const before = new Set(linesOfNote(note?.text));
    const after = new Set([...before, ...lines]);
    if (after.size === before.size) return [];
    return [{ path: note?.path ?? notePath(commit, 1), text: `${[...after].join("\n")}\n` }];
  });
}

function commitNotes(git: Git, tip: string | undefined, edits: StoredNote[], message: string, merged?: string): Update {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}`;
  // A CI job that only shares notes has no identity, and needs none.
  const committer =
    git.ask(["var", "GIT_COMMITTER_IDENT"]) ?? `${FALLBACK_IDENTITY} ${Math.floor(Date.now() / 1000)} +0000`;
  const script = [
    `commit ${NOTES_REF}`,
    `committer ${committer}`,
    data(`${message}\n`),
    ...(tip ? [`from ${tip}`] : []),
    ...(merged ? [`merge ${merged}`] : []),
    ...edits.map(({ path, text }) => `M 100644 inline ${path}\n${data(text)}`),
  ];
  return { changed: edits.length, script: `${script.join("\n")}\n` };
}

function commitAt(path: string): string {
  return path.replaceAll("/", "");
}
