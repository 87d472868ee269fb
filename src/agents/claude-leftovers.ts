import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../env.js";
import { isFolder, readJson } from "../store/files.js";
import { claudeHome } from "./profiles/claude.js";

// Claude Code promises neither layout, so anything unexpected counts as not completed.

export function plansFolder(variables: Env["variables"]): string | undefined {
  const home = claudeHome(variables);
  return home && join(home, "plans");
}

/** The task lists, one folder each, in which every task is completed. */
export function completedTaskLists(variables: Env["variables"]): string[] {
  const home = claudeHome(variables);
  const folder = home && join(home, "tasks");
  if (!folder || !isFolder(folder)) return [];
  const lists = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  // The calling session may yet add a task to its own list.
  const others = lists.filter(({ name }) => name !== variables.CLAUDE_CODE_SESSION_ID);
  return others.map(({ name }) => join(folder, name)).filter(isCompletedTaskList);
}

export function isCompletedTaskList(folder: string): boolean {
  const entries = isFolder(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const tasks = entries.filter(({ name }) => name !== ".lock" && name !== ".highwatermark");
  const isCompleted = (name: string) =>
    readJson<{ status?: unknown } | null>(join(folder, name))?.status === "completed";
  return tasks.length > 0 && tasks.every((task) => task.isFile() && isCompleted(task.name));
}
