import { AGENT_IDS, type AgentProfile, PROFILES } from "../../agents/profiles.js";
import { MemnyxError } from "../../errors.js";
import { ignoredAmong } from "../../git/ignored.js";
import type { Finding } from "../../model/finding.js";
import { isShared, type RepositoryScope } from "../../project/scope.js";
import { displayPath, type SetupChange } from "../plan/changes.js";
import { finding, type SetupStep } from "../plan/step.js";
import { detectedAgents, isWired, namedAgents } from "./choose.js";
import { hooks } from "./hooks.js";
import { instructions } from "./instructions.js";
import { mcpServer } from "./mcp-server.js";
import type { WiringPart } from "./part.js";
import { PlannedFiles } from "./planned-files.js";
import { skills } from "./skills.js";

const PARTS: readonly WiringPart[] = [hooks, mcpServer, instructions, skills];

const NO_AGENT = `No coding agent shows in this repository, so none was wired in. \`git memnyx init --agents LIST\` does it for any of ${AGENT_IDS.join(", ")}.`;
const NOT_WIRED =
  "No coding agent was wired in: that writes to the work tree. memnyx's docs/agents.md has the lines for your own settings.";

/** Hooks, the MCP server, instructions and skills for each coding agent in use. All of it is for committing. */
export const agents: SetupStep = {
  install({ scope, options, mayEditWorkTree }) {
    const named = options.agents && namedAgents(options.agents);
    if (!mayEditWorkTree) {
      const isExpected = named ? named.length > 0 : options.local;
      return { changes: [], warnings: isExpected ? [NOT_WIRED] : [] };
    }
    const { changes, warnings } = wire(scope, named).plan();
    return { changes, warnings: [...warnings, ...ignoredWarning(scope, changes)] };
  },

  uninstall(scope) {
    const files = new PlannedFiles(scope);
    for (const profile of !isShared(scope) ? [] : Object.values(PROFILES)) {
      for (const part of PARTS) {
        // One file that cannot be read must not keep the rest installed.
        const fault = faultOf(() => part.remove(files, profile));
        if (fault) files.warn(`${fault.message} Take out by hand what it has of memnyx.`);
      }
    }
    return files.plan();
  },

  examine(scope) {
    const files = new PlannedFiles(scope);
    return Object.values(PROFILES).flatMap((profile) => examineAgent(files, profile));
  },
};

function wire(scope: RepositoryScope, named: AgentProfile[] | undefined): PlannedFiles {
  const files = new PlannedFiles(scope);
  const fault = faultOf(() => {
    const chosen = named ?? detectedAgents(files, scope.repository.root);
    if (!named && chosen.length === 0) files.warn(NO_AGENT);
    for (const profile of chosen) for (const part of PARTS) part.add(files, profile);
  });
  if (!fault) return files;
  throw new MemnyxError(fault.code, fault.message, `${fault.hint} \`--agents none\` leaves the agents' files alone.`);
}

function examineAgent(files: PlannedFiles, profile: AgentProfile): Finding[] {
  const findings: Finding[] = [];
  const fault = faultOf(() => {
    if (isWired(files, profile)) for (const part of PARTS) findings.push(...part.examine(files, profile));
  });
  if (!fault) return findings;
  return [...findings, finding("agent-file-unreadable", "error", fault.message, fault.hint)];
}

function ignoredWarning(scope: RepositoryScope, changes: readonly SetupChange[]): string[] {
  const paths = changes.flatMap((change) => ("path" in change ? displayPath(scope, change.path) : []));
  const ignored = ignoredAmong(scope.repository.git, paths);
  if (ignored.length === 0) return [];
  return [`git ignores ${ignored.join(", ")}. Teammates and new worktrees get only what you commit: \`git add -f\`.`];
}

function faultOf(work: () => void): MemnyxError | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof MemnyxError) return error;
    throw error;
  }
}
