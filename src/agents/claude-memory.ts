import { basename, isAbsolute, join } from "node:path";
import { type Env, homeFolder } from "../env.js";
import { slugify } from "../model/naming.js";
import { isFolder, listFolder, readJson } from "../store/files.js";
import { claudeHome, claudeProjectName } from "./profiles/claude.js";

const LONGEST_NAME = 200;

/** Where Claude Code keeps its own memory of a project. The folder and the file need not exist. */
export interface ClaudeMemory {
  name: string;
  folder: string;
  /** `project_<name>.md` in that folder. */
  file: string;
}

/** `root` is the main worktree, whose folder all the others share. Undefined where Claude Code has never run. */
export function claudeMemoryOf(root: string, variables: Env["variables"]): ClaudeMemory | undefined {
  const home = claudeHome(variables);
  const folder = home && isFolder(home) ? memoryFolder(home, root, variables) : undefined;
  if (!folder) return undefined;
  const name = basename(root);
  const wanted = `project-${slugify(name)}-md`;
  const existing = listFolder(folder).find((file) => file.startsWith("project_") && slugify(file, 255) === wanted);
  return {
    name,
    folder,
    file: join(folder, existing ?? `project_${slugify(name).replaceAll("-", "_") || "notes"}.md`),
  };
}

function memoryFolder(home: string, root: string, variables: Env["variables"]): string | undefined {
  // Only the user's own settings count: a branch must not choose where we write.
  const setting = readJson<{ autoMemoryDirectory?: unknown } | null>(join(home, "settings.json"))?.autoMemoryDirectory;
  const configured = typeof setting === "string" ? setting.replace(/^~(?=\/)/, () => homeFolder(variables) ?? "~") : "";
  if (isAbsolute(configured)) return configured;

  const projects = join(home, "projects");
  const name = (variables.CLAUDE_CONFIG_DIR && variables.CLAUDE_CODE_PROJECT_DIR_NAME) || claudeProjectName(root);
  if (root.length <= LONGEST_NAME) return join(projects, name, "memory");
  // A longer name ends in a hash that we cannot work out.
  const [only, ...others] = listFolder(projects).filter((one) => one.startsWith(name));
  return only && others.length === 0 ? join(projects, only, "memory") : undefined;
}
