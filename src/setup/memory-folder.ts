import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { listWorktrees } from "../git/worktrees.js";
import type { Finding } from "../model/finding.js";
import { readmeIn } from "../model/layout.js";
import type { RepositoryScope } from "../project/scope.js";
import { keepHandEdits } from "../sessions/hand-edits.js";
import { isFolder, listFolder, readText } from "../store/files.js";
import { displayPath, pathWithin } from "../store/paths.js";
import { localMemoryOf } from "../store/state.js";
import { cloneCommand } from "./ci/clone-command.js";
import { requirePlainSpec } from "./ci/source.js";
import { type SetupChange, setFile } from "./plan/changes.js";
import { finding, fromError, RUN_INIT, type SetupStep } from "./plan/step.js";
import { template } from "./plan/templates.js";
import { examineSites } from "./published-site.js";

function readmePath({ repository, layout }: RepositoryScope): string {
  return pathWithin(repository.root, readmeIn(layout.dir));
}

const NO_WAY = "This repository names no place to install memnyx from, and its memory can be used without it.";
const SET_UP = "Run this once at the top of the repository, to get the hooks and the command:";
/** Matches either wording. */
const SET_UP_PART = new RegExp(`${NO_WAY}|${SET_UP}\\s+\`\`\`sh\\s+.+\\s+\`\`\``);
/** How the README of earlier versions ended. */
const PLACEHOLDER_PART = /^Each clone runs `npx <path or git URL of memnyx> init`.*\r?\n.*lists the rest\.\r?\n?/m;

function readmeWith(setUp: string): string {
  return template("sessions-readme.md").replace("@@SET_UP@@", () => setUp);
}

/** Of a README that is there, only the part on setting up is ours to update. */
function planReadme(path: string, command: string | undefined): SetupChange[] {
  const setUp = command ? `${SET_UP}\n\n\`\`\`sh\n${command}\n\`\`\`` : NO_WAY;
  const present = readText(path);
  if (present === undefined) return setFile(path, readmeWith(setUp));
  const inItsForm = (text: string) => (present.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  const updated = withPresentEnding(present, inItsForm).replace(SET_UP_PART, () => inItsForm(setUp));
  return updated === present ? [] : setFile(path, updated);
}

function withPresentEnding(readme: string, inItsForm = (text: string) => text): string {
  const whole = readmeWith(NO_WAY);
  return readme.replace(PLACEHOLDER_PART, () => inItsForm(whole.slice(whole.indexOf("`git memnyx help`"))));
}

/** An earlier version, or a formatter, may have laid the same words out in another way. */
function isUnedited(readme: string): boolean {
  const wordsOf = (text: string) => text.replaceAll(/[\s-]/g, "");
  return wordsOf(withPresentEnding(readme).replace(SET_UP_PART, "")) === wordsOf(readmeWith(""));
}

function isIgnored({ repository, layout }: RepositoryScope): boolean {
  return repository.git.ask(["check-ignore", "-q", "--no-index", "--", layout.session("2000-01-01-any")]) !== undefined;
}

/** The folder whose existence is the opt-in. */
export const memoryFolder: SetupStep = {
  area: "Memory",
  async install({ scope, options, mayEditWorkTree }) {
    const readme = mayEditWorkTree ? readmePath(scope) : undefined;
    if (readme && options.from) await requirePlainSpec(options.from);
    return {
      changes: readme ? planReadme(readme, cloneCommand(scope, options)) : [],
      warnings: readme ? examineSites(scope).map(({ message, hint }) => `${message} ${hint}`) : [],
      summary: `kept in ${scope.layout.dir}/`,
    };
  },

  uninstall(scope) {
    const readme = readmePath(scope);
    const holdsNoMemory = listFolder(join(readme, "..")).length === 1;
    return { changes: holdsNoMemory && isUnedited(readText(readme) ?? "") ? setFile(readme, undefined) : [] };
  },

  async examine(scope) {
    const { dir } = scope.layout;
    if (!scope.store.hasOptedIn()) {
      return [finding("not-opted-in", "warning", `This branch has no ${dir}/, so memnyx is off here.`, RUN_INIT)];
    }
    const findings = [...(await unreadableSessions(scope)), ...examineSites(scope)];
    if (!isIgnored(scope)) return findings;
    const hint = "Take it out of .gitignore, or keep memory private with `init --local`.";
    return [
      ...findings,
      finding("folder-ignored", "warning", `git ignores ${dir}/, and memnyx commits it all the same.`, hint, dir),
    ];
  },
};

/** With `--local`: a folder in the git directory. Nothing takes it away again, because it is the only copy. */
export const localFolder: SetupStep = {
  area: memoryFolder.area,
  install({ scope, options }) {
    const folder = localMemoryOf(scope.stateDir);
    if (isFolder(folder)) {
      const warning = `This clone keeps its memory to itself. To share it, move what ${folder} holds to the work tree, delete that folder and run \`init\` again.`;
      return { changes: [], warnings: options.local || options.clone ? [] : [warning] };
    }
    const apply = () => mkdirSync(join(folder, scope.layout.dir), { recursive: true });
    return {
      changes: [{ action: "install", path: folder, apply }],
      summary: `private to this clone, in ${displayPath(scope.here, folder)}/`,
    };
  },
  uninstall: () => ({ changes: [] }),
  examine: unreadableSessions,
};

async function unreadableSessions(scope: RepositoryScope): Promise<Finding[]> {
  return (await keepHandEdits(scope, listWorktrees(scope.repository))).map(({ error }) => fromError(error));
}
