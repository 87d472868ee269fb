import {
  addProject,
  initWorkspace,
  listProjects,
  removeProject,
  updateProject,
  type WorkspaceResult,
} from "../../setup/workspace/commands.js";
import { quoted } from "../../text/text.js";
import { type Command, lines, type Option, type Report } from "../terminal/command.js";

const ALIAS = `git config --global alias.memnyx '!cd "./$GIT_PREFIX" && memnyx'`;

type Flags = { description?: string; path?: string };

const PROJECT_OPTIONS: Option[] = [
  { flags: "--description <text>", help: "what the project is" },
  { flags: "--path <folder>", help: "a folder or clone elsewhere, for projects/<slug> to link to" },
];

export const init: Command = {
  summary: "make a folder a workspace for many projects",
  args: { "[folder]": "default: this one" },
  writes: true,
  async run({ env, args: [folder], flags }) {
    const data = await initWorkspace(env, { ...flags, folder });
    const done = flags.dryRun ? "Would set up the workspace" : "Set up the workspace";
    const summary = `${data.created.length > 0 ? done : "Nothing is missing in the workspace"} ${data.workspace}`;
    const alias = `Hints and skills say \`git memnyx\`. With memnyx on PATH, this makes that work outside a clone:\n  ${ALIAS}`;
    return report(data, summary, data.created.length > 0 && alias);
  },
};

export const add: Command<Flags> = {
  summary: "scaffold a project and register it",
  args: { "<project>": "its slug, or the path of its folder", "[description]": "the same as --description" },
  options: PROJECT_OPTIONS,
  writes: true,
  examples: [
    'memnyx workspace add notes "Meeting notes"',
    "memnyx workspace add ~/code/shop",
    "memnyx workspace add api --path ~/code/shop-api",
  ],
  async run({ env, args: [project = "", description], flags }) {
    const data = await addProject(env, { description, ...flags, project });
    return report(data, `${flags.dryRun ? "Would add" : "Added"} project ${data.slug}: ${data.path}`);
  },
};

export const update: Command<Flags> = {
  summary: "change a project's description or folder; with neither, restore its scaffold and link",
  args: { "<slug>": "the project", "[description]": "the same as --description" },
  options: PROJECT_OPTIONS,
  writes: true,
  async run({ env, args: [project = "", description], flags }) {
    const data = await updateProject(env, { description, ...flags, project });
    return report(data, `${flags.dryRun ? "Would update" : "Updated"} project ${data.slug}`);
  },
};

export const remove: Command = {
  summary: "take a project out of the registry, and keep its files",
  args: { "<slug>": "the project" },
  writes: true,
  async run({ env, args: [project = ""], flags }) {
    const data = await removeProject(env, { ...flags, project });
    const kept = data.path ? ` Its files stay in ${data.path}.` : "";
    return report(data, `${flags.dryRun ? "Would remove" : "Removed"} project ${data.slug}.${kept}`);
  },
};

export const list: Command = {
  summary: "list the workspace's projects",
  async run({ env }) {
    const data = listProjects(env);
    const rows = data.projects.map(({ slug, description, path, linked }) => {
      const place = path === null ? "(cannot be used)" : linked && `-> ${path}`;
      return [slug, place, quoted(description)].filter(Boolean).join("  ");
    });
    const text = rows.length > 0 ? lines(rows) : "No project is registered. `memnyx workspace add` adds one.";
    return { data, text, warnings: data.warnings };
  },
};

function report(data: WorkspaceResult, headline: string, advice: string | false = false): Report {
  return {
    data,
    text: lines(
      headline,
      data.created.map((path) => `  ${path}`),
      advice,
    ),
    warnings: data.warnings,
  };
}
