import { existsSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../env.js";
import { cloneAround } from "../git/clone-files.js";
import { listFolder, readJson } from "../store/files.js";
import { changedAt, realPathOf } from "../store/probes.js";
import { stateDirOf } from "../store/state.js";
import { ifPossible, writeIfPossible } from "../store/writes.js";
import { callerVariables } from "./caller.js";
import type { AgentProfile } from "./profiles/profile.js";

// An agent's own session is called a run here, to tell it from ours. Its hooks keep a folder for each, in the clone.

export interface AgentRun {
  id: string;
  /** The profile's id. */
  agent: string;
  /** The worktree that it works in. */
  root: string;
  /** In milliseconds since 1970. */
  startedAt: number;
  /** The commit that was checked out when it came to that worktree. */
  head?: string | undefined;
  hasEnded?: boolean | undefined;
}

const RUNS_KEPT = 100;
const RUN_FILE = "run.json";

/** hooks/agent-tool.awk spells it in the same way. */
export function fileNameFor(id: string): string {
  return id.replaceAll(/[^\w-]/g, "_");
}

export function runFolder(stateDir: string, id: string): string {
  return join(stateDir, "agents", fileNameFor(id));
}

function readRun(stateDir: string, id: string): AgentRun | undefined {
  const run = readJson<AgentRun | null>(join(runFolder(stateDir, id), RUN_FILE));
  return typeof run?.startedAt === "number" ? run : undefined;
}

/** Notes that a run is at work in a worktree, and gives what is known of it. */
export function noteRun(stateDir: string, present: AgentRun): AgentRun {
  const known = readRun(stateDir, present.id);
  if (known?.root === present.root && !known.hasEnded) {
    ifPossible(() => utimesSync(join(runFolder(stateDir, present.id), RUN_FILE), new Date(), new Date()));
    return known;
  }
  const run = { ...present, startedAt: known && !known.hasEnded ? known.startedAt : present.startedAt };
  saveRun(stateDir, run);
  if (!known) dropOldRuns(stateDir);
  return run;
}

export function endRun(stateDir: string, id: string): void {
  const run = readRun(stateDir, id);
  if (run && !run.hasEnded) saveRun(stateDir, { ...run, hasEnded: true });
}

/** Whether it has begun and not ended. One that was killed never says that it has. */
export function isRunning(stateDir: string, id: string): boolean {
  const run = readRun(stateDir, id);
  return run !== undefined && !run.hasEnded;
}

export function wasAskedToRecord(stateDir: string, id: string): boolean {
  return existsSync(join(runFolder(stateDir, id), "asked"));
}

/** True for one caller only, and for none where it cannot be noted. So a request to record cannot repeat. */
export function claimRequestToRecord(stateDir: string, id: string): boolean {
  const claim = () => {
    writeFileSync(join(runFolder(stateDir, id), "asked"), "", { flag: "wx" });
    return true;
  };
  return ifPossible(claim) ?? false;
}

/**
 * Adds the id of the run that a command must come from, for an agent that gives its shell or its MCP server none. That
 * is its latest run in this worktree, unless another has done anything since that one began. `given` is an id that
 * stands if a hook has seen it.
 */
export function withPresentRun(env: Env, profile: AgentProfile, given?: string): Env {
  const clone = cloneAround(realPathOf(env.cwd) ?? env.cwd);
  const stateDir = clone && stateDirOf(clone);
  if (!stateDir || (given && readRun(stateDir, given))) return env;
  const runs = listFolder(join(stateDir, "agents")).flatMap((name) => readRun(stateDir, name) ?? []);
  const [latest, ...earlier] = runs
    .filter(({ agent, root, hasEnded }) => agent === profile.id && !hasEnded && realPathOf(root) === clone.root)
    .sort((a, b) => b.startedAt - a.startedAt);
  if (!latest || earlier.some(({ id }) => lastActive(runFolder(stateDir, id)) >= latest.startedAt)) return env;
  return { ...env, variables: { ...env.variables, ...callerVariables(profile, latest.id) } };
}

function lastActive(folder: string): number {
  const times = [RUN_FILE, "main.calls"].map((name) => changedAt(join(folder, name)) ?? 0);
  return Math.max(...times);
}

function saveRun(stateDir: string, run: AgentRun): void {
  writeIfPossible(join(runFolder(stateDir, run.id), RUN_FILE), JSON.stringify(run));
}

function dropOldRuns(stateDir: string): void {
  const folders = listFolder(join(stateDir, "agents")).map((name) => join(stateDir, "agents", name));
  if (folders.length <= RUNS_KEPT) return;
  const byAge = folders.map((folder) => ({ folder, time: lastActive(folder) })).sort((a, b) => b.time - a.time);
  for (const { folder } of byAge.slice(RUNS_KEPT)) ifPossible(() => rmSync(folder, { recursive: true, force: true }));
}
