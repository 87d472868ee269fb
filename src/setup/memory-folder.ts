import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { listWorktrees } from "../git/worktrees.js";
import { isShared, type RepositoryScope } from "../project/scope.js";
import { hasOptedIn } from "../project/session-files.js";
import { keepHandEdits } from "../sessions/hand-edits.js";
import { isFolder, listFolder, readText } from "../store/files.js";
import { displayPath, pathWithin } from "../store/paths.js";
import { setFile } from "./plan/changes.js";
import { finding, fromError, RUN_INIT, type SetupStep } from "./plan/step.js";
import { template } from "./plan/templates.js";
import { examineSites } from "./published-site.js";

function readmePath({ repository, layout }: RepositoryScope): string {
  return pathWithin(repository.root, `${layout.dir}/README.md`);
}

function isIgnored({ repository, layout }: RepositoryScope): boolean {
  return repository.git.ask(["check-ignore", "-q", "--no-index", "--", layout.session("2000-01-01-any")]) !== undefined;
}

/** The folder whose existence is the opt-in. */
export const memoryFolder: SetupStep = {
  area: "Memory",
  install({ scope, options, mayEditWorkTree }) {
    const local = join(scope.stateDir, "local");
    if (options.local && !isFolder(local)) {
      const apply = () => mkdirSync(join(local, scope.layout.dir), { recursive: true });
      return {
        changes: [{ action: "install", path: local, apply }],
        summary: `private to this clone, in ${displayPath(scope.here, local)}/`,
      };
    }
    if (!isShared(scope) && !options.local && !options.clone) {
      const warning = `This clone keeps its memory to itself. To share it, move what ${local} holds to the work tree, delete that folder and run \`init\` again.`;
      return { changes: [], warnings: [warning] };
    }
    const readme = mayEditWorkTree ? readmePath(scope) : undefined;
    return {
      changes: readme && readText(readme) === undefined ? setFile(readme, template("sessions-readme.md")) : [],
      warnings: readme ? examineSites(scope).map(({ message, hint }) => `${message} ${hint}`) : [],
      summary: `kept in ${scope.layout.dir}/`,
    };
  },

  uninstall(scope) {
    if (!isShared(scope)) return { changes: [] };
    const readme = readmePath(scope);
    const holdsNoMemory = listFolder(join(readme, "..")).length === 1;
    // An earlier version, or a formatter, may have laid the same words out in another way.
    const wordsOf = (text = "") => text.replaceAll(/[\s-]/g, "");
    const isUnedited = wordsOf(readText(readme)) === wordsOf(template("sessions-readme.md"));
    return { changes: holdsNoMemory && isUnedited ? setFile(readme, undefined) : [] };
  },

  async examine(scope) {
    const { dir } = scope.layout;
    if (!hasOptedIn(scope)) {
      return [finding("not-opted-in", "warning", `This branch has no ${dir}/, so memnyx is off here.`, RUN_INIT)];
    }
    const unreadable = (await keepHandEdits(scope, listWorktrees(scope.repository))).map(({ error }) =>
      fromError(error),
    );
    if (!isShared(scope)) return unreadable;
    const findings = [...unreadable, ...examineSites(scope)];
    if (!isIgnored(scope)) return findings;
    const hint = "Take it out of .gitignore, or keep memory private with `init --local`.";
    return [
      ...findings,
      finding("folder-ignored", "warning", `git ignores ${dir}/, and memnyx commits it all the same.`, hint, dir),
    ];
  },
};
