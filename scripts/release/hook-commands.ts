import { parse as parseToml } from "smol-toml";
import type { Place } from "./place.js";

const GIT_HOOKS = ["post-checkout", "pre-push", "post-merge"];
const SOURCE = "git+https://example.invalid/memnyx.git#0123456789abcdef0123456789abcdef01234567";
const PIPELINES = { github: ".github/workflows/memnyx.yml", gitlab: ".gitlab/memnyx.yml" };
const AGENT_FILES = {
  claude: { hooks: ".claude/settings.json", server: ".mcp.json" },
  codex: { hooks: ".codex/hooks.json", server: ".codex/config.toml" },
  gemini: { hooks: ".gemini/settings.json", server: ".gemini/settings.json" },
  cursor: { hooks: ".cursor/hooks.json", server: ".cursor/mcp.json" },
};

interface Server {
  command: string;
  args: string[];
}

/** What `init` wrote that calls memnyx. Users have committed much of it, so an upgrade does not rewrite it. */
export interface HookCommands {
  /** For each way of managing hooks, the lines of its files. */
  managers: Record<"git" | "husky" | "lefthook", Record<string, string[]>>;
  /** The alias and the merge driver. */
  gitConfig: Record<string, string>;
  agents: Record<string, { hooks: { event: string; command: string }[]; server: Server }>;
  /** `cli` is where in the package the pipeline looks for the command line. */
  pipelines: Record<string, { cli: string; commands: string[] }>;
}

export function readHookCommands(top: Place): HookCommands {
  const setUp = (name: string, flags: string[], files?: Record<string, string>) => {
    const repository = top.repository(name, files);
    repository.memnyx("init", ...flags);
    return repository;
  };
  const plain = setUp("plain", ["--agents", Object.keys(AGENT_FILES).join(",")]);
  const husky = setUp("husky", ["--husky"], { "package.json": "{}\n" });
  const ownCommands = GIT_HOOKS.map((hook) => `${hook}:\n  commands:\n    own:\n      run: "true"\n`);
  const lefthook = setUp("lefthook", [], { "lefthook.yml": ownCommands.join("") });
  const hooksIn = (folder: string) => GIT_HOOKS.map((hook) => `${folder}/${hook}`);
  return {
    managers: {
      git: linesOf(plain, hooksIn(".git/hooks")),
      husky: linesOf(husky, hooksIn(".husky")),
      lefthook: linesOf(lefthook, ["lefthook.yml"]),
    },
    gitConfig: Object.fromEntries(
      ["alias.memnyx", "merge.memnyx.driver"].map((key) => [key, plain.git("config", key)]),
    ),
    agents: Object.fromEntries(
      Object.entries(AGENT_FILES).map(([agent, { hooks, server }]) => [
        agent,
        { hooks: agentHooksIn(plain.read(hooks)), server: serverIn(plain, server) },
      ]),
    ),
    pipelines: Object.fromEntries(
      Object.entries(PIPELINES).map(([system, file]) => [
        system,
        commandsIn(setUp(system, ["--ci", system, "--from", SOURCE]).read(file)),
      ]),
    ),
  };
}

function linesOf(place: Place, files: string[]): Record<string, string[]> {
  return Object.fromEntries(files.map((file) => [file, place.read(file).split("\n")]));
}

function agentHooksIn(settings: string): { event: string; command: string }[] {
  type Hook = { command: string };
  const { hooks } = JSON.parse(settings) as { hooks: Record<string, (Hook | { hooks: Hook[] })[]> };
  return Object.entries(hooks).flatMap(([event, groups]) =>
    groups.flatMap((group) => ("hooks" in group ? group.hooks : group)).map(({ command }) => ({ event, command })),
  );
}

function serverIn(place: Place, file: string): Server {
  const text = place.read(file);
  const servers: unknown = file.endsWith(".toml") ? parseToml(text).mcp_servers : JSON.parse(text).mcpServers;
  const { command, args } = (servers as { memnyx: Server }).memnyx;
  return { command, args };
}

function commandsIn(pipeline: string): { cli: string; commands: string[] } {
  const cli = /node_modules\/memnyx\/([^"]+)"/.exec(pipeline)?.[1];
  const commands = pipeline.match(/node "\$MEMNYX_CLI" .*/g);
  if (!cli || !commands) throw new Error("The pipeline calls memnyx in a way that this script does not know.");
  return { cli, commands };
}
