import { join } from "node:path";
import type { AgentProfile } from "../../agents/profiles/profile.js";
import { listOfAgents, PROFILES, profileNamed } from "../../agents/profiles.js";
import { attempt, MemnyxError } from "../../errors.js";
import type { Finding } from "../../model/finding.js";
import type { RepositoryScope } from "../../project/scope.js";
import { statIfPresent } from "../../store/files.js";
import { hasBlock } from "../plan/blocks.js";
import { finding, type InitOptions, type SetupStep } from "../plan/step.js";
import { hookSettings } from "./hooks.js";
import { FENCES, instructions } from "./instructions.js";
import { mcpServer } from "./mcp-server.js";
import type { WiringPart } from "./part.js";
import { permissions } from "./permissions.js";
import { PlannedFiles } from "./planned-files.js";
import { hookPlugin, skills } from "./whole-files.js";

const NO_AGENT = `No coding agent shows in this repository, so none was wired in. \`git memnyx init --agents LIST\` does it for any of ${listOfAgents()}.`;
const NOT_WIRED =
  "No coding agent was wired in: that writes to the work tree. memnyx's docs/agents.md has the lines for your own settings.";

/** Hooks, the MCP server, instructions and skills for each coding agent in use. */
export const agents: SetupStep = {
  area: "Agents",
  isAllCommitted: true,
  install({ scope, options, mayEditWorkTree }) {
    const named = options.agents && namedAgents(options.agents);
    if (!mayEditWorkTree) {
      const isExpected = named ? named.length > 0 : options.local;
      return { changes: [], warnings: isExpected ? [NOT_WIRED] : [] };
    }
    const files = wire(scope, named, options);
    const plan = files.plan();
    if (plan.changes.length === 0) return plan;
    const titles = PROFILES.filter((profile) => attempt(() => isWired(files, profile)).value).map(({ title }) => title);
    return { ...plan, summary: `hooks, MCP server, instructions and skills for ${titles.join(", ")}` };
  },

  uninstall(scope) {
    const files = new PlannedFiles(scope);
    for (const profile of PROFILES) {
      for (const part of partsOf(profile)) {
        // One file that cannot be read must not keep the rest installed.
        const { fault } = attempt(() => part.remove(files, profile));
        if (fault) files.warn(`${fault.message} Take out by hand what it has of memnyx.`);
      }
    }
    return files.plan();
  },

  examine(scope) {
    const files = new PlannedFiles(scope);
    return PROFILES.flatMap((profile) => examineAgent(files, profile));
  },
};

function partsOf(profile: AgentProfile): WiringPart[] {
  const hooks = "source" in profile.hooks ? hookPlugin(profile.hooks) : hookSettings(profile.hooks);
  return [hooks, mcpServer, permissions, instructions, skills];
}

function wire(scope: RepositoryScope, named: AgentProfile[] | undefined, options: InitOptions): PlannedFiles {
  const files = new PlannedFiles(scope);
  const { fault } = attempt(() => {
    const chosen = named ?? detectedAgents(files, scope.repository.root);
    if (!named && chosen.length === 0) files.warn(NO_AGENT);
    for (const profile of chosen) for (const part of partsOf(profile)) part.add(files, profile, options);
  });
  if (!fault) return files;
  throw new MemnyxError(fault.code, fault.message, `${fault.hint} \`--agents none\` leaves the agents' files alone.`);
}

/** The agents that `--agents` names. */
function namedAgents(words: readonly string[]): AgentProfile[] {
  const hint = `Give --agents any of ${listOfAgents()}, with commas between them; or none.`;
  if (words.length === 0) throw new MemnyxError("usage", "--agents names no agent.", hint);
  if (words.every((word) => word.toLowerCase() === "none")) return [];
  const unknown = words.find((word) => !profileNamed(word));
  if (unknown !== undefined) throw new MemnyxError("usage", `"${unknown}" does not name an agent.`, hint);
  return PROFILES.filter((profile) => words.some((word) => profileNamed(word) === profile));
}

/** The agents that the work tree shows signs of. */
function detectedAgents(files: PlannedFiles, root: string): AgentProfile[] {
  const has = (name: string) => statIfPresent(join(root, name)) !== undefined;
  const hasWithoutBlock = (name: string) => has(name) && !hasBlock(files.read(name), FENCES);
  return PROFILES.filter(({ signs, sharedSign }) => signs.some(has) || (sharedSign && hasWithoutBlock(sharedSign)));
}

/** Whether an agent's own settings call memnyx. Instructions and skills are shared, so they say nothing of it. */
function isWired(files: PlannedFiles, profile: AgentProfile): boolean {
  const callsUs = (name: string) => /memnyx hook agent-|"memnyx",\s*"mcp"/.test(files.read(name) ?? "");
  return callsUs(profile.hooks.file) || callsUs(profile.mcp.file);
}

function examineAgent(files: PlannedFiles, profile: AgentProfile): Finding[] {
  const findings: Finding[] = [];
  const { fault } = attempt(() => {
    if (isWired(files, profile)) for (const part of partsOf(profile)) findings.push(...part.examine(files, profile));
  });
  if (!fault) return findings;
  return [...findings, finding("agent-file-unreadable", "error", fault.message, fault.hint)];
}
