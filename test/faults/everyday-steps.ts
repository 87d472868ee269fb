import { renameSync } from "node:fs";
import { expect } from "vitest";
import { check, finalize, forget, recall, status } from "../../src/index.js";

import { foldOnForge, inWorktree } from "./steps.js";
import { branchOf, DEVELOP, lines, RELEASE, type World } from "./world.js";

// Habits that take several commands. Each leaves the work tree's code clean, and the clone's root on the default branch.

const hasOpenSession = async (folder, session) =>
  (await status(folder.env)).sessions.some(({ id, state }) => id === session && state === "open");

async function commitEverything({ world, pick, clone, folder }) {
  await world.remember(clone, folder);
  const code = `${world.name("code")}.js`;
  folder.write(code, "code\n");
  folder.git("add", pick(["-A", "-A", code]));
  folder.git("commit", "-qam", `Try ${code}`);
}

async function tryAndRevert(context) {
  const { pick, folder } = context;
  await commitEverything(context);
  if (pick([true, false])) await status(folder.env);
  folder.git("revert", "--no-edit", "HEAD");
}

async function stash({ world, pick, clone, folder }) {
  await world.remember(clone, folder);
  folder.git("stash", "-qu");
  const meanwhile = pick(["finalize", "remember", "commit"]);
  world.log.push(`  ${meanwhile} meanwhile`);
  if (meanwhile === "finalize") await finalize(folder.env).catch((error) => expect(error.code).toBe("busy"));
  if (meanwhile === "remember") await world.remember(clone, folder);
  if (meanwhile === "commit") world.commitCode(folder);
  folder.git("stash", "pop", "-q");
}

async function moveUncommittedWork({ world, clone, folder }) {
  if (!branchOf(folder)) return;
  const session = await world.remember(clone, folder);
  const code = `${world.name("code")}.js`;
  folder.write(code, "code\n");
  await world.switch(folder, "-c", world.name("branch"));
  folder.commit({ [code]: "code\n" });
  const result = await world.finalize(folder);
  if (result && (await hasOpenSession(folder, session))) expect(result.warnings.join()).toContain(session);
}

async function beginOnDefault(world: World, pick) {
  const clone = pick(world.clones);
  const { root } = clone;
  const branch = world.name("branch");
  await world.remember(clone, root);
  world.commitCode(root);
  if (pick([true, false])) await world.finalize(root);
  await world.switch(root, "-c", branch);
  root.git("branch", "-f", "main", "origin/main");
  await world.finalize(root);
  await world.push(root, branch);
  await world.switch(root, "main");
  return clone;
}

/** Works on a long-lived branch in a worktree of its own, and pushes. */
async function onSharedBranch(world: World, clone, branch, change) {
  clone.root.git("fetch", "-q", "origin", branch);
  const folder = await world.addWorktree(clone, world.name("shared"), ["-B", branch], `origin/${branch}`);
  change(folder);
  await world.push(folder, branch);
  clone.root.git("worktree", "remove", "--force", folder.path);
}

async function cutFromDevelop(world: World, pick) {
  const clone = pick(world.clones);
  const name = world.name("branch");
  const folder = await world.addWorktree(clone, name, ["-b", name], `origin/${DEVELOP}`);
  clone.worktrees.push(folder);
  world.commitCode(folder);
  await world.remember(clone, folder);
  await world.finalize(folder);
  if (pick([true, true, false])) await world.push(folder, name);
  await onSharedBranch(world, clone, DEVELOP, (develop) => world.commitCode(develop));
  return clone;
}

async function backport({ world, pick, clone, folder }) {
  const code = world.commitCode(folder);
  await world.remember(clone, folder);
  await world.finalize(folder);
  await onSharedBranch(world, clone, RELEASE, (release) => release.git("cherry-pick", ...pick([["-x"], []]), code));
}

async function stack({ world, clone, folder }) {
  await world.finalize(folder);
  await world.switch(folder, "-c", world.name("branch"));
  world.commitCode(folder);
  await world.remember(clone, folder);
}

/** The child's copy would bring the session back. `check` says so, and its advice is taken. */
async function removeSessionUnderStack(world: World, pick) {
  const clone = pick(world.clones);
  const [parent, child] = [world.name("branch"), world.name("branch")];
  const folder = await world.addWorktree(clone, parent, ["-b", parent], "origin/main");
  const removeSession = () => folder.git("rm", "-q", path) + folder.git("commit", "-qm", "Drop the session");
  world.commitCode(folder);
  await world.remember(clone, folder);
  const { path } = await world.finalize(folder);
  folder.git("branch", child);
  removeSession();
  await world.push(folder, parent);
  world.land(parent, "squash", true);
  await world.switch(folder, child);
  world.commitCode(folder);
  folder.git("pull", "-q", "--prune", "--no-rebase", "--no-edit", "origin", "main");
  expect((await check(folder.env)).findings).toContainEqual(
    expect.objectContaining({ rule: "inherited-session", path }),
  );
  removeSession();
  world.promised.at(-1).removed = true;
  await world.push(folder, child);
  world.land(child, "squash", true);
  // Later steps must not undo the removal, as dropping its commit would.
  clone.root.git("worktree", "remove", "--force", folder.path);
  clone.root.git("branch", "-D", parent, child);
  return clone;
}

async function reuseName({ world, clone, folder }) {
  const name = branchOf(folder);
  const { sessions } = await status(folder.env);
  if (!name || !(await world.switch(folder, "--detach", "origin/main"))) return;
  folder.git("branch", "-D", name);
  for (const { id, branch } of sessions) if (branch === name) world.orphans.add(id);
  await world.switch(folder, "-c", name);
  world.commitCode(folder);
  await world.remember(clone, folder);
}

async function forgetWhileAnotherFolds(world: World, pick) {
  const landed = lines(world.entriesAt(world.team.remote, "main"));
  const isUnfolded = (text) => landed.filter((line) => line.endsWith(text)).length === 1;
  const entry = pick(world.promised.filter(({ text, mayRemain }) => !mayRemain && isUnfolded(text)));
  if (!entry) return undefined;
  world.log.push(`  ${entry.text}`);
  const { root } = entry.clone;
  await world.pull(entry.clone);
  await foldOnForge(world);
  await forget(root.env, { id: entry.id });
  root.git("commit", "-qam", "Remove an entry");
  root.git("pull", "-q", "--rebase");
  root.git("push", "-q", "origin", "main");
  expect((await recall(world.team.forge.env, { query: entry.id })).entries.map(({ id }) => id)).not.toContain(entry.id);
  await foldOnForge(world);
  entry.removed = true;
  return entry.clone;
}

/** It differs from an earlier entry in the case of one flag. */
async function rememberNearTwin({ world, pick, clone, folder }) {
  const texts = world.promised.map(({ text }) => text);
  const twin = pick(texts.map((text) => text.replace("e", "E")).filter((text) => !texts.includes(text)));
  if (twin) await world.remember(clone, folder, twin);
}

async function moveCloneAndBack({ world, clone, folder }) {
  const session = await world.remember(clone, folder);
  const before = (await status(clone.root.env)).sessions.find(({ id }) => id === session);
  const name = world.name("moved");
  renameSync(clone.root.path, `${world.team.sandbox.root}/${name}`);
  const moved = world.team.sandbox.folder(name);
  const after = (await status(moved.env)).sessions.find(({ id }) => id === session);
  renameSync(moved.path, clone.root.path);
  if (before.delivery === "uncommitted") expect(after.reason).toContain("git worktree repair");
}

/** Name, weight, step. */
export const EVERYDAY_STEPS = [
  ["commit everything in mid-session", 2, inWorktree(commitEverything)],
  ["try something and revert it", 2, inWorktree(tryAndRevert)],
  ["stash", 1, inWorktree(stash)],
  ["move uncommitted work to a new branch", 1, inWorktree(moveUncommittedWork)],
  ["begin on the default branch", 1, beginOnDefault],
  ["cut a branch from develop", 1, cutFromDevelop],
  ["land develop", 1, (world: World) => world.land(DEVELOP, "merge", false)],
  ["backport", 1, inWorktree(backport)],
  ["stack a branch", 1, inWorktree(stack)],
  ["remove a session under a stacked branch", 1, removeSessionUnderStack],
  ["use a branch's name again", 1, inWorktree(reuseName)],
  ["forget while another clone folds", 2, forgetWhileAnotherFolds],
  ["remember a near twin", 2, inWorktree(rememberNearTwin)],
  ["move the clone and back", 1, inWorktree(moveCloneAndBack)],
];
