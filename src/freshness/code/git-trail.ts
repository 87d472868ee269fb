import { readObjects } from "../../git/objects.js";
import { escapeGlob, excluding } from "../../git/pathspecs.js";
import { fields, type Git } from "../../git/run.js";
import { FIND_RENAMES, parseRenames } from "../../git/trees.js";
import type { PathHistory } from "../../project/history/path-history.js";
import { onceEach, onceOnly } from "../../text/once.js";
import { escapeRegExp } from "../../text/regexp.js";
import { type CodeFile, codeFile, NO_TRAIL, type Trail } from "./code.js";
import { MOST_RENAMES_IN_A_ROW, newNameAmong, pairRenames } from "./renames.js";

const MOST_UNCOMMITTED_FILES = 200;
const RECENT_COMMITS = 10;
const COMMITS_WITH_WORD = 3;

interface Files {
  has(path: string): boolean;
  read(path: string): CodeFile | undefined;
  memoryFolder: string | undefined;
}

/** Follows code through the history of HEAD, and then through what is not committed. */
export function trailInGit(history: PathHistory, { has, read, memoryFolder }: Files): Trail {
  const { git, head } = history;
  const outsideMemory = memoryFolder ? [excluding(memoryFolder)] : [];
  const status = onceOnly(() =>
    fields(git.ask(["status", "--porcelain", "-z", "--no-renames", "-uall", "--", ...outsideMemory]), "\0"),
  );
  const uncommitted = (letters = /./) =>
    status().flatMap((line) => (letters.test(line.slice(0, 2)) ? line.slice(3) : []));

  const uncommittedRenames = onceOnly(() => {
    const deleted = uncommitted(/D/).slice(0, MOST_UNCOMMITTED_FILES);
    const added = uncommitted(/[A?]/).slice(0, MOST_UNCOMMITTED_FILES);
    const objects = readObjects(
      git,
      deleted.map((path) => `${head}:${path}`),
    );
    return pairRenames(
      deleted.flatMap((path) => codeFile(path, objects.get(`${head}:${path}`)?.bytes) ?? []),
      added.flatMap((path) => read(path) ?? []),
    );
  });

  const renamesOf = onceEach((commit) => {
    const args = ["diff-tree", "-r", ...FIND_RENAMES, "--diff-filter=R", "--no-commit-id", commit];
    return new Map(parseRenames(git.ask(args)));
  });

  function nextName(path: string): string | undefined {
    const { isInHead, name } = history.about(path, "next name", () => {
      if (git.ask(["cat-file", "-e", `${head}:${path}`]) !== undefined) return { isInHead: true };
      const commit = history.latest(path, ["--diff-filter=D", "--no-renames"]);
      return { name: commit && newNameAmong(renamesOf(commit), path) };
    });
    return isInHead ? newNameAmong(uncommittedRenames(), path) : name;
  }

  return {
    ...NO_TRAIL,
    renamed: onceEach((path) => {
      let name = nextName(path);
      for (let step = 0; name && !has(name); step++) name = step < MOST_RENAMES_IN_A_ROW ? nextName(name) : undefined;
      return name;
    }),
    filesWith(word) {
      const search = () => fields(git.ask(["grep", "-lzwIF", "--no-color", "-e", word, "--", ...outsideMemory]), "\0");
      // A file with uncommitted edits may have the word again once they are undone.
      const found = history.updated<string[]>(`files with ${word}`, head, (known, touched) =>
        known && touched
          ? [
              ...new Set([...known.value, ...touched.filter((path) => read(path)?.text.includes(word))]),
              ...uncommitted(/[MD]/),
            ]
          : [...search(), ...uncommitted(/[MD]/)],
      );
      return [...new Set([...found, ...uncommitted().slice(0, MOST_UNCOMMITTED_FILES)])];
    },
    changedWith(path, word) {
      const committed = history.about(path, `changed with ${word}`, () =>
        filesOfLatest(path, word ? [`-${COMMITS_WITH_WORD}`, `-G${escapeRegExp(word)}`] : [`-${RECENT_COMMITS}`]),
      );
      const pending = uncommitted().includes(path) ? uncommitted() : [];
      return committed.length + pending.length === 0 && history.cut.size > 0 ? undefined : [...pending, ...committed];
    },
    neverHad(endings) {
      if (history.cut.size > 0) return [];
      const patterns = endings.map((ending) => `:(glob)**/${escapeGlob(ending)}`).flatMap((one) => [one, `${one}/**`]);
      // One walk through history answers for all of them.
      const log = ["log", "--root", "--format=", "--name-only", "-z", "--no-renames", "--no-notes", head, "--"];
      const everHad = onceOnly(() => git.ask([...log, ...patterns])?.split("\0"));
      return endings.filter((ending) => {
        const isAmong = (paths?: readonly string[]) =>
          paths?.some((path) => `/${path}/`.includes(`/${ending}/`)) ?? true;
        return history.updated<boolean>(`never had ${ending}`, head, (known, touched) =>
          known && !isAmong(touched) ? known.value : !isAmong(everHad()),
        );
      });
    },
    earlierText: async (blob) => textOfBlob(git, blob),
  };

  /** Every file of the latest commits that edit or delete a path, among those that `options` select. */
  function filesOfLatest(path: string, options: string[]): string[] {
    const commits = history.latest(path, ["--diff-filter=MD", "--no-renames", "--no-textconv", ...options]);
    const args = ["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-commit-id", "--no-renames"];
    return commits ? [...new Set(fields(git.ask(args, { input: `${commits}\n` }), "\0"))] : [];
  }
}

/** By the beginning of its id. */
export function textOfBlob(git: Git, blob: string): string | undefined {
  const name = `${blob}^{blob}`;
  return codeFile("", readObjects(git, [name]).get(name)?.bytes)?.text;
}
