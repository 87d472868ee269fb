import { join } from "node:path";
import { escapeGlob } from "../git/pathspecs.js";
import type { RepositoryScope } from "../project/scope.js";
import { readText } from "../store/files.js";
import { displayPath } from "../store/paths.js";
import { RUNTIME_HOOKS } from "./hooks/scripts.js";
import { hasBlock, withBlock, withoutBlock } from "./plan/blocks.js";
import { type SetupChange, setConfig, setFile } from "./plan/changes.js";
import { restoreConfig } from "./plan/ledger.js";
import { finding, RUN_INIT, type SetupStep } from "./plan/step.js";

const SHIM = `${RUNTIME_HOOKS}/merge-driver`;
const BY_LINES = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1";

/** A driver that cannot start would leave our side with no markers, so even a missing shim ends in git's own merge. */
const CONFIG = {
  "merge.memnyx.driver": `shim="${SHIM}"; if [ -s "$shim" ]; then sh "$shim" %O %A %B %L %P %S %X %Y; else ${BY_LINES}; fi`,
  "merge.memnyx.name": "memnyx's section-aware Markdown merge",
};

/** The clone's own attributes: they hold in every worktree and on every branch, and leave nothing to commit. */
function attributesPath({ repository }: RepositoryScope): string {
  return join(repository.commonDir, "info", "attributes");
}

function attributeLines({ layout, config }: RepositoryScope): string[] {
  const folder = `/${escapeGlob(layout.dir)}/`;
  const patterns = [folder, ...config.merge.files].map((pattern) =>
    pattern
      .replace(/^\.\//, "/")
      .replace(/\/$/, "/**/*.md")
      // At the start of a line, these would make a negation, a comment or a macro.
      .replace(/^(?:[!#]|\[attr\])/, "\\$&"),
  );
  return [...new Set(patterns)].map((pattern) => `${gitQuoted(pattern)} merge=memnyx`);
}

/** As git quotes a path, so that a pattern with a space or a line break stays one pattern. */
function gitQuoted(pattern: string): string {
  if (!/[\s"\p{Cc}]/u.test(pattern)) return pattern;
  const octal = (control: string) => `\\${control.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${pattern.replaceAll(/["\\]/g, "\\$&").replaceAll(/\p{Cc}/gu, octal)}"`;
}

function configChanges(scope: RepositoryScope): SetupChange[] {
  return Object.entries(CONFIG).flatMap(([key, value]) => setConfig(scope, key, [value]));
}

function attributeChanges(scope: RepositoryScope): SetupChange[] {
  const path = attributesPath(scope);
  return setFile(path, withBlock(readText(path) ?? "", attributeLines(scope)));
}

/** Has git merge the memory folder, and the `merge.files` of the config, with `memnyx merge-file`. */
export const mergeDriver: SetupStep = {
  area: "Merging",
  install: ({ scope }) => ({
    changes: [...configChanges(scope), ...attributeChanges(scope)],
    summary: "git merges memory files by their sections and entries",
  }),

  uninstall(scope) {
    const path = attributesPath(scope);
    const text = readText(path) ?? "";
    const attributes = hasBlock(text) ? setFile(path, withoutBlock(text) || undefined) : [];

    // git refuses a driver that has a name and no command, so the name goes first.
    const settings = Object.entries(CONFIG)
      .reverse()
      .flatMap(([key, ours]) => restoreConfig(scope, key, ours));
    return { changes: [...attributes, ...settings] };
  },

  examine(scope) {
    const path = displayPath(scope.here, attributesPath(scope));
    if (configChanges(scope).length > 0 || !hasBlock(readText(attributesPath(scope)))) {
      const message = "The merge driver is not set up in this clone, so git merges memory files by lines.";
      return [finding("merge-driver-missing", "warning", message, RUN_INIT)];
    }
    if (attributeChanges(scope).length > 0) {
      const message = "The merge driver is set up for other files than `dir` and `merge.files` now name.";
      return [finding("merge-driver-outdated", "warning", message, RUN_INIT, path)];
    }
    const { durable } = scope.layout;
    const driver = scope.repository.git.run(["check-attr", "-z", "merge", "--", durable]).split("\0")[2];
    if (driver === "memnyx") return [];
    const message = `A later line in ${path} takes ${durable} from the merge driver.`;
    return [
      finding("merge-driver-overridden", "warning", message, "Move that line above memnyx's, or delete it.", path),
    ];
  },
};
