import { expect } from "vitest";
import { recall, status } from "../../src/index.js";
import { DIR, sessionPath } from "../support/team.js";
import type { Clone, World } from "./world.js";

/** Every entry is where `status` says, nothing landed is called stranded, and none is hidden without a word. */
export async function expectPromisesKept(world: World, clone: Clone) {
  const { root } = clone;
  const mine = world.promised.filter((entry) => entry.clone === clone && !entry.mayRemain);
  if (mine.length === 0) return;
  const { sessions, warnings } = await status(root.env, { all: true });
  expect(warnings).toEqual([]);
  const landed = world.entriesAt(root, "origin/main");
  let committed: string | undefined;
  let recalled: string[] | undefined;

  for (const { id: entry, text, session } of mine.filter(({ removed }) => !removed)) {
    const { delivery, reason, state } = sessions.find(({ id }) => id === session) ?? {};
    const why = `${text} of ${session} is ${delivery}: ${reason}`;
    const path = sessionPath(session);
    expect(["uncommitted", "committed", "pushed", "landed", "stranded"], why).toContain(delivery);
    // Plain `status` names every session but those that have landed, so their entries must be recalled.
    if (delivery === "landed") {
      recalled ??= (await recall(root.env, { limit: 1000 })).entries.map(({ id }) => id);
      expect(recalled, why).toContain(entry);
      expect(landed, why).toContain(`${path}:${text}`);
    }
    if (delivery === "committed" || delivery === "pushed") {
      committed ??= world.entriesAt(root, ...allTips(root));
      expect(committed, why).toContain(`${path}:${text}`);
    }
    if (delivery === "uncommitted") expect(root.read(`.git/memnyx/journal/${session}.json`), why).toContain(text);
    if (delivery !== "stranded") continue;
    const isWhole = mine.every((one) => one.session !== session || one.removed || landed.includes(one.text));
    expect(isWhole && root.tryGit("show", `origin/main:${path}`).stdout.includes(`state: ${state}`), why).toBe(false);
  }
}

function allTips(root) {
  const heads = root.git("worktree", "list", "--porcelain").match(/(?<=^HEAD )\w+/gm);
  return new Set([
    ...root.git("for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes").split("\n"),
    ...heads,
  ]);
}

export function expectNothingReturned(world: World) {
  const removed = world.promised.filter((entry) => entry.removed);
  const landed = removed.length > 0 ? world.entriesAt(world.team.remote, "main") : "";
  expect(removed.filter(({ text }) => landed.includes(text)).map(({ text }) => text)).toEqual([]);
}

/** What a hook has committed to a branch since `before` is memory of work that the branch carries. */
export function expectMemoryWithItsWork(world: World, folder, branch, before) {
  const gained = folder.git("diff", "--name-only", before, branch).match(/(?<=\/)[^/]+(?=\/memory\.md)/g) ?? [];
  expect(gained, "a push is stopped only for a rescue").not.toEqual([]);
  // Work that was tried and reverted is in the branch's commits, though not in its tree.
  const files = folder.git("log", "--format=", "--name-only", branch, "--").split("\n");
  for (const session of gained) {
    const work = world.work.get(session) ?? [];
    const why = `${branch} gains ${session}, whose work is [${work}]`;
    expect(branch, why).toMatch(/^(branch|renamed|memnyx\/)/);
    expect(work.length === 0 ? !world.orphans.has(session) : work.some((file) => files.includes(file)), why).toBe(true);
  }
}

/** Each entry is in its session and in MEMORY.md exactly once, and is recalled in a clone that has no journal. */
export async function expectAllLanded(world: World) {
  const kept = world.promised.filter(({ removed, mayRemain }) => !removed && !mayRemain);
  const expected = kept.flatMap(({ session, text }) => [
    `main:${sessionPath(session)}:${text}`,
    `main:${DIR}/MEMORY.md:${text}`,
  ]);
  const isJudged = (line) =>
    line !== "" && !world.promised.some(({ text, mayRemain }) => mayRemain && line.endsWith(text));
  expect(world.entriesAt(world.team.remote, "main").split("\n").filter(isJudged).sort()).toEqual(expected.sort());
  const { entries } = await recall(world.team.forge.env, { limit: 1000 });
  expect(entries.map(({ id }) => id)).toEqual(expect.arrayContaining(kept.map(({ id }) => id)));
}
