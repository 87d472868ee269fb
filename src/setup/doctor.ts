import { rmSync } from "node:fs";
import type { Env } from "../env.js";
import { MemnyxError, toMemnyxError } from "../errors.js";
import { cloneAround } from "../git/clone-files.js";
import { openRepository } from "../git/repository.js";
import { gitIsAtLeast } from "../git/version.js";
import type { Finding } from "../model/finding.js";
import { requireCount } from "../project/limits.js";
import { findPlacement, openScope } from "../project/open/any-scope.js";
import { scopeDespiteConfig } from "../project/open/repository.js";
import type { RepositoryScope } from "../project/scope.js";
import { ownClone, type Placement, settingsFolders } from "../project/workspace/placement.js";
import { readText } from "../store/files.js";
import { realPathOf } from "../store/probes.js";
import { hookErrorPath } from "../store/state.js";
import { quoted } from "../text/display.js";
import type { ServerHealth } from "./mcp-probe.js";
import { finding, fromError } from "./plan/step.js";
import { setupOf } from "./steps.js";

export interface DoctorOptions {
  /** Start or call each MCP server that is configured for this folder. A branch may supply them: never set it from a hook. */
  mcp?: boolean | undefined;
  /** How long each server has to list its tools. Default: 10. */
  timeoutSeconds?: number | undefined;
}

export interface DoctorResult {
  findings: Finding[];
  /** False where there are no git hooks to examine, as in a workspace's folder. */
  hooks: boolean;
  /** Only with `mcp`. */
  servers?: ServerHealth[];
}

const OLDEST_GIT = "2.39";
const SERVER_SECONDS = 10;

/** Examines the set-up of this clone, and fires the hooks in each of its worktrees to prove that they reach memnyx. */
export async function doctor(env: Env, options: DoctorOptions = {}): Promise<DoctorResult> {
  requireCount("timeout", options.timeoutSeconds);
  const placement = await findPlacement(env);
  const clone = cloneAround(realPathOf(env.cwd) ?? env.cwd);
  const scope =
    placement &&
    (await openScope(env, { anywhere: true, dryRun: true }).catch((error: unknown) => {
      // Examining the clone reports a malformed config as a finding.
      if (clone && toMemnyxError(error).code === "bad-config") return undefined;
      throw error;
    }));
  const hooks = (!scope || scope.repository !== undefined) && !(options.mcp && !clone);
  const findings = [...examineWorkspace(placement), ...(hooks ? await examineClone(env) : [])];
  if (!options.mcp) return { findings, hooks };

  const { probeServers } = await import("./mcp-probe.js");
  const nearest = (placement ? ownClone(env.cwd, placement) : clone)?.root ?? placement?.root ?? env.cwd;
  const { servers, problems } = await probeServers(
    env,
    settingsFolders(nearest, placement),
    options.timeoutSeconds ?? SERVER_SECONDS,
  );
  return { findings: [...findings, ...problems.map(fromError), ...servers.flatMap(serverFindings)], hooks, servers };
}

function examineWorkspace(placement: Placement | undefined): Finding[] {
  const problems = placement?.workspace.projects.flatMap(({ problem }) => problem ?? []) ?? [];
  return [...new Set([...problems, ...(placement?.warnings ?? [])])].map((problem) =>
    finding("workspace-project", "warning", problem, ""),
  );
}

function serverFindings({ name, file, status, cause }: ServerHealth): Finding[] {
  if (status === "connected") return [];
  const hint = `Check its entry in ${file}${status === "timed-out" ? ", or raise --timeout" : ""}.`;
  return [finding(`mcp-${status}`, "error", `MCP server ${quoted(name, 80)}: ${cause}.`, hint)];
}

async function examineClone(env: Env): Promise<Finding[]> {
  const { scope, fault } = await scopeDespiteConfig(openRepository(env), env);
  const findings = [...(fault ? [fromError(fault)] : []), ...examineGit(scope), ...examineJournal(scope)];
  const { steps, examineForge } = setupOf(scope);
  for (const step of steps) {
    try {
      findings.push(...((await step.examine?.(scope)) ?? []));
    } catch (error) {
      if (!(error instanceof MemnyxError)) throw error;
      findings.push(fromError(error));
    }
  }
  return [...findings, ...lastHookFault(scope, findings), ...examineForge(scope)];
}

function examineGit(scope: RepositoryScope): Finding[] {
  const findings: Finding[] = [];
  if (!gitIsAtLeast(scope.repository.git, OLDEST_GIT)) {
    findings.push(finding("git-too-old", "error", `memnyx needs git ${OLDEST_GIT} or later.`, "Upgrade git."));
  }
  if (scope.repository.head && scope.store.refs().defaultTips.length === 0) {
    const hint = "Run `git remote set-head origin --auto`, or set `defaultBranch` in .memnyxrc.";
    findings.push(finding("no-default-branch", "warning", "The default branch is not known here.", hint));
  }
  return findings;
}

function examineJournal({ journal }: RepositoryScope): Finding[] {
  const hint = "Save what you can read of it, then delete it. The session's file and commits are not affected.";
  return journal.damaged().map((path) => finding("journal-damaged", "error", `${path} cannot be read.`, hint));
}

/** The record is dropped once it has been reported with nothing else wrong. */
function lastHookFault({ stateDir }: RepositoryScope, others: readonly Finding[]): Finding[] {
  const record = readText(hookErrorPath(stateDir))?.trim();
  if (!record) return [];
  if (!others.some(({ severity }) => severity === "error")) rmSync(hookErrorPath(stateDir), { force: true });
  const hint = "git itself was not affected. `git memnyx status` catches up on what the hook missed.";
  return [finding("hook-fault", "warning", `A hook failed: ${record}`, hint)];
}
