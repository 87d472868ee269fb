import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Env } from "../../env.js";
import { type Three, VERSIONS } from "../../merge/basics/three-way.js";
import { onceEach } from "../../text/once.js";
import { isAncestor, readCommits } from "../history/commits.js";
import { notesTip, readNotes } from "../history/notes.js";
import { readPatches } from "../history/patch-ids.js";
import { readObjects } from "../objects.js";
import { literal } from "../pathspecs.js";
import { readRefs, resolveCommit } from "../refs.js";
import type { Repository } from "../repository.js";
import { type Git, gitWithoutFetching } from "../run.js";
import { shallowCommits } from "../shallow.js";
import { diffTrees, listTree } from "../trees.js";
import type { CommitHeader, HistoryReader } from "./reader.js";

export function readerWithGit(repository: Repository, env: Env): HistoryReader {
  const { root, commonDir, branch, head } = repository;
  const git = gitWithoutFetching(root, env.variables);
  // Several rules ask for the same.
  const mergeBaseOf = onceEach((pair) => git.ask(["merge-base", ...pair.split(" ")]));
  const notesOn = onceEach((commits) => readNotes(git, notesTip(git), commits.split(" ").filter(Boolean)));
  return {
    git,
    root,
    commonDir,
    repository: { ...repository, git },
    branch,
    async resolve(name) {
      return name === "HEAD" ? head : resolveCommit(git, name);
    },
    refs: async (hints) => readRefs(git, hints),
    async headers(commits) {
      return [...readObjects(git, commits)].map(([id, { bytes }]) => parseHeader(id, bytes.toString()));
    },
    isAncestor: async (ancestor, descendant) => isAncestor(git, ancestor, descendant),
    mergeBase: async (one, other) => mergeBaseOf(`${one} ${other}`),
    async diverge(base, tip, folder) {
      const mergeBase = mergeBaseOf(`${base} ${tip}`);
      if (mergeBase === undefined) return undefined;
      const options = ["--sparse", "--diff-merges=combined"];
      const commits = readCommits(git, { include: [tip], exclude: [base], path: folder, options });
      const cut = shallowCommits(commonDir);
      return commits.some(({ id }) => cut.has(id)) ? undefined : { commits, mergeBase };
    },
    async diff(from, to, folder) {
      const paths = folder === undefined ? [] : [literal(folder)];
      return from === undefined ? listTree(git, ["-r", to, "--", ...paths]) : diffTrees(git, from, to, paths);
    },
    async filesIn(commit, folders) {
      const listed = listTree(git, [commit, "--", ...folders.map((folder) => (folder ? literal(`${folder}/`) : "."))]);
      return new Map(listed.flatMap(({ path, after }) => (after ? [[path, after]] : [])));
    },
    readBlobs: async (blobs) => new Map([...readObjects(git, blobs)].map(([id, { bytes }]) => [id, bytes])),
    async notes(commits) {
      return new Map([...notesOn(commits.join(" "))].map(([commit, { text }]) => [commit, text]));
    },
    mergesCleanly: async (versions) => mergesCleanly(git, versions),
    async patchIds(commits, ignoredFolder) {
      const spans = commits.map((commit) => ({ commit }));
      const patches = readPatches(git, spans, ignoredFolder);
      return new Map(commits.flatMap((commit, index) => (patches[index] ? [[commit, patches[index].id]] : [])));
    },
  };
}

function parseHeader(id: string, commit: string): CommitHeader {
  const [header = ""] = commit.split("\n\n");
  const timeOf = (role: string) => Number(new RegExp(String.raw`^${role} .*> (\d+)`, "m").exec(header)?.[1]);
  return {
    id,
    parents: [...header.matchAll(/^parent (\w+)$/gm)].map(([, parent = ""]) => parent),
    author: /^author (.*?) ?</m.exec(header)?.[1] ?? "",
    authoredAt: timeOf("author"),
    committedAt: timeOf("committer"),
    message: commit.slice(header.length).trim(),
  };
}

function mergesCleanly(git: Git, versions: Three<Buffer>): boolean {
  const scratch = mkdtempSync(join(tmpdir(), "memnyx-merge-"));
  try {
    for (const version of VERSIONS) writeFileSync(join(scratch, version), versions[version]);
    const files = ["ours", "base", "theirs"].map((version) => join(scratch, version));
    // It also fails for a binary file, which no merge settles.
    return git.attempt(["merge-file", "--quiet", "--", ...files]).status === 0;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
