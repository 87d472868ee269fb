import type { OptionTable } from "../../options/schema.js";
import {
  addProject,
  initWorkspace,
  listProjects,
  type ProjectOptions,
  removeProject,
  updateProject,
  type WorkspaceResult,
} from "../../setup/workspace/commands.js";
import { quoted } from "../../text/display.js";
import { type Command, type CommandOutput, lines } from "../terminal/command.js";

const ALIAS = `git config --global alias.memnyx '!cd "./$GIT_PREFIX" && memnyx'`;

/** The description may be an argument or a flag. */
type ProjectFlags = ProjectOptions & { descriptionArgument?: string };

const SLUG = { type: "text", argument: "<slug>", help: "the project" } as const;
const PROJECT_OPTIONS: OptionTable<Omit<ProjectFlags, "project">> = {
  descriptionArgument: { type: "text", argument: "[description]", help: "the same as --description" },
  description: { type: "text", help: "what the project is" },
  path: { type: "text", value: "folder", help: "a folder or clone elsewhere, for projects/<slug> to link to" },
};

export const init: Command<{ folder?: string }> = {
  summary: "make a folder a workspace for many projects",
  options: { folder: { type: "text", argument: "[folder]", help: "default: this one" } },
  writes: true,
  async run({ env, options, wording }) {
    const data = await initWorkspace(env, options);
    const done = wording("Set up the workspace", "Would set up the workspace");
    const summary = `${data.created.length > 0 ? done : "Nothing is missing in the workspace"} ${data.workspace}`;
    const alias = `Hints and skills say \`git memnyx\`. With memnyx on PATH, this makes that work outside a clone:\n  ${ALIAS}`;
    return report(data, summary, data.created.length > 0 && alias);
  },
};

export const add: Command<ProjectFlags> = {
  summary: "scaffold a project and register it",
  options: {
    project: { ...SLUG, argument: "<project>", help: "its slug, or the path of its folder" },
    ...PROJECT_OPTIONS,
  },
  writes: true,
  examples: [
    'memnyx workspace add notes "Meeting notes"',
    "memnyx workspace add ~/code/shop",
    "memnyx workspace add api --path ~/code/shop-api",
  ],
  async run({ env, options, wording }) {
    const data = await addProject(env, { description: options.descriptionArgument, ...options });
    return report(data, `${wording("Added", "Would add")} project ${data.slug}: ${data.path}`);
  },
};

export const update: Command<ProjectFlags> = {
  summary: "change a project's description or folder; with neither, restore its scaffold and link",
  options: { project: SLUG, ...PROJECT_OPTIONS },
  writes: true,
  async run({ env, options, wording }) {
    const data = await updateProject(env, { description: options.descriptionArgument, ...options });
    return report(data, `${wording("Updated", "Would update")} project ${data.slug}`);
  },
};

export const remove: Command<{ project: string }> = {
  summary: "take a project out of the registry, and keep its files",
  options: { project: SLUG },
  writes: true,
  async run({ env, options, wording }) {
    const data = await removeProject(env, options);
    const kept = data.path ? ` Its files stay in ${data.path}.` : "";
    return report(data, `${wording("Removed", "Would remove")} project ${data.slug}.${kept}`);
  },
};

export const list: Command = {
  summary: "list the workspace's projects",
  options: {},
  async run({ env }) {
    const data = listProjects(env);
    const rows = data.projects.map(({ slug, description, path, linked }) => {
      const place = path === null ? "(cannot be used)" : linked && `-> ${path}`;
      return [slug, place, quoted(description)].filter(Boolean).join("  ");
    });
    const text = rows.length > 0 ? lines(rows) : "No project is registered. `memnyx workspace add` adds one.";
    return { data, text };
  },
};

function report(data: WorkspaceResult, headline: string, advice: string | false = false): CommandOutput {
  return { data, text: lines(headline, ...data.created.map((path) => `  ${path}`), advice) };
}
