import { mkdirSync } from "node:fs";
import { join, posix } from "node:path";
import type { Entry, Kind } from "../src/model/entry/entry.js";
import { isArchive, layoutIn } from "../src/model/layout.js";
import { parseSession, type Session } from "../src/model/session/session.js";
import { addEntries, addProse, newSession } from "../src/model/session/session-edits.js";
import { planFold } from "../src/model/shared/fold-plan.js";
import { shortHash } from "../src/text/hash.js";
import { escapeRegExp } from "../src/text/regexp.js";
import type { Bench } from "./harness.js";

export interface Size {
  name: string;
  commits: number;
  sessions: number;
  worktrees: number;
}

/** Each session has five entries. */
export const LARGE: Size = { name: "large", commits: 50_000, sessions: 2_000, worktrees: 20 };
export const SMALL: Size = { name: "small", commits: 5_000, sessions: 200, worktrees: 2 };

/** Years of memory. It has few commits, because git would take minutes to write so wide a folder 20,000 times. */
export const HUGE: Size = { name: "huge", commits: 1_000, sessions: 20_000, worktrees: 2 };

const layout = layoutIn("docs/agent-sessions");
const KINDS: Kind[] = ["decision", "pitfall", "fact", "note", "followup"];
const WORDS = (
  "token cache queue schema migration retry timeout parser webhook session index cursor invoice tenant upload worker " +
  "replica shard locale bundle router socket cookie ledger export search billing metrics deploy rollback fixture lint"
).split(" ");
const SOURCE_FILES = 1_000;
const FIRST_DAY = Date.UTC(2025, 0, 1);

export function sourceFile(number: number): string {
  return `src/${WORDS[number % WORDS.length]}/part${number % SOURCE_FILES}.ts`;
}

/** The same text for the same seed, with common words, a rare identifier and a path. */
export function sentence(seed: string): string {
  const bytes = [...Buffer.from(shortHash(seed, 32), "hex")];
  const words = bytes.slice(0, 12).map((byte) => WORDS[byte % WORDS.length]);
  const file = sourceFile(((bytes[12] ?? 0) * 256 + (bytes[13] ?? 0)) % SOURCE_FILES);
  return `The ${words.slice(0, 6).join(" ")} must ${words.slice(6).join(" ")} before handle${shortHash(seed, 4)} in \`${file}\``;
}

/** More code for the first commit, and what each entry, by its number, cites of it. */
interface CitedCode {
  code: ReadonlyMap<string, string>;
  cite(entry: number): Partial<Entry> | undefined;
}

/** What differs from one session to the next. Sessions begin eight hours apart, or closer if there are more than `LARGE` has. */
function factsOf(number: number, size: Size) {
  const apart = 8 * 3_600_000 * Math.min(1, LARGE.sessions / size.sessions);
  const at = `${new Date(FIRST_DAY + number * apart).toISOString().slice(0, 19)}+00:00`;
  return {
    id: `${at.slice(0, 10)}-task-${number}-${shortHash(`session ${number}`, 6)}`,
    branch: `task-${number}`,
    at,
    goal: sentence(`${number} goal`),
    entries: KINDS.map((kind) => ({
      id: shortHash(`${number} ${kind}`, 10),
      kind,
      text: sentence(`${number} ${kind}`),
    })),
  };
}

export function landedSession(number: number, cited?: CitedCode, size = LARGE): Session {
  const { id, branch, at, goal, entries } = factsOf(number, size);
  const marker = { session_id: id, state: "finalized", branch, started_at: at, finalized_at: at } as const;
  const whole = entries.map(
    (entry, index): Entry => ({
      ...entry,
      at,
      evidence: [],
      supersedes: [],
      buildsOn: [],
      ...cited?.cite(number * KINDS.length + index),
    }),
  );
  return addEntries(addProse(newSession(marker, layout.session(id)), "Goal", goal), whole);
}

/** Makes sessions several times as fast as `landedSession`, by putting each one's facts into the text of the first. */
function sessionMaker(size: Size): (number: number) => Session {
  const wordsOf = ({ id, branch, at, goal, entries }: ReturnType<typeof factsOf>) => [
    id,
    branch,
    at,
    goal,
    ...entries.flatMap((one) => [one.id, one.text]),
  ];
  const [{ text }, words] = [landedSession(0, undefined, size), wordsOf(factsOf(0, size))];
  const anyWord = new RegExp(words.map(escapeRegExp).join("|"), "g");
  return (number) => {
    const facts = factsOf(number, size);
    const own = wordsOf(facts);
    return parseSession(
      text.replaceAll(anyWord, (word) => own[words.indexOf(word)] ?? word),
      facts.id,
      layout.session(facts.id),
    );
  };
}

/** So many parsed sessions fit in memory with ease. */
const SESSIONS_A_FOLD = 2_000;

/** The path and text of each session, and the shared files after their folds. */
function foldedMemory(size: Size, cited?: CitedCode) {
  const make = cited ? (number: number) => landedSession(number, cited, size) : sessionMaker(size);
  const texts: [path: string, text: string][] = [];
  const shared = new Map<string, string>();
  while (texts.length < size.sessions) {
    const length = Math.min(SESSIONS_A_FOLD, size.sessions - texts.length);
    const sessions = Array.from({ length }, (_, index) => make(texts.length + index));
    // No two entries are alike, so fold need only know the names of the archive files.
    const read = (path: string) => (isArchive(layout, path) ? "" : shared.get(path));
    const list = (folder: string) => [...shared.keys()].filter((path) => posix.dirname(path) === folder);
    for (const [path, text] of planFold({ layout, sessions, read, list, forgotten: new Set() }).files)
      shared.set(path, text);
    for (const { path, text } of sessions) texts.push([path, text]);
  }
  return { sessions: texts, shared };
}

/** A bare repository whose default branch has that many commits and landed sessions, all folded. Returns its path. */
export function buildRemote(bench: Bench, size: Size, cited?: CitedCode): string {
  const remote = join(bench.root, `${size.name}.git`);
  mkdirSync(remote);
  bench.git(remote, "init", "-q", "--bare");
  const { sessions, shared } = foldedMemory(size, cited);
  const landedBefore = (commit: number) => Math.ceil((commit * size.sessions) / size.commits);

  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = Array.from({ length: size.commits }, (_, number) => {
    const files = new Map([[sourceFile(number % SOURCE_FILES), `export const version = ${number};\n`]]);
    for (const [path, text] of sessions.slice(landedBefore(number), landedBefore(number + 1))) files.set(path, text);
    if (number === 0) files.set(`${layout.dir}/README.md`, "# Agent sessions\n");
    if (number === 0) for (const [path, text] of cited?.code ?? []) files.set(path, text);
    if (number === size.commits - 1) for (const [path, text] of shared) files.set(path, text);
    const header = `commit refs/heads/main\ncommitter Bench <bench@example.invalid> ${FIRST_DAY / 1000 + number * 600} +0000\n`;
    return (
      header +
      data(`Change ${number}`) +
      [...files].map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`).join("")
    );
  });
  bench.run({ cwd: remote, command: ["git", "fast-import", "--quiet"] }, stream.join(""));
  // To look for new deltas among a thousand versions of so wide a folder would take minutes.
  bench.git(remote, "repack", size === HUGE ? "-adq" : "-adfq");
  return remote;
}

/** A clone of `remote`, with memnyx set up unless `plain`. Returns its path. */
export function cloneOf(bench: Bench, remote: string, name: string, { plain = false } = {}): string {
  bench.git(bench.root, "clone", "-q", remote, name);
  const clone = join(bench.root, name);
  if (!plain) bench.run(bench.memnyx(clone, "init", "--clone"));
  return clone;
}

/** Puts that many more files, twenty to a folder, on a clone's default branch. The remote does not get them. */
export function addFiles(bench: Bench, clone: string, amount: number): void {
  const files = Array.from({ length: amount }, (_, number) => {
    const folder = `packages/package${Math.floor(number / 1_000)}/module${Math.floor(number / 20)}`;
    return `M 100644 :1 ${folder}/${WORDS[number % WORDS.length]}.ts\n`;
  });
  const committer = `committer Bench <bench@example.invalid> ${FIRST_DAY / 1000} +0000`;
  const commit = `commit refs/remotes/origin/main\n${committer}\ndata 9\nAdd files\nfrom refs/heads/main\n`;
  bench.run(
    { cwd: clone, command: ["git", "fast-import", "--quiet"] },
    `blob\nmark :1\ndata 0\n${commit}${files.join("")}`,
  );
  bench.git(clone, "merge", "-q", "--ff-only", "origin/main");
}
