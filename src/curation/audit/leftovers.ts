import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { completedTaskLists, isCompletedTaskList, plansFolder } from "../../agents/claude-leftovers.js";
import { parseDocument } from "../../markdown/document.js";
import { FileReader } from "../../sources/reading/file-reader.js";
import { archiveVersion } from "../../store/archive.js";
import { readText } from "../../store/files.js";
import { markdownIn } from "../../store/markdown-files.js";
import { displayPath, isInside } from "../../store/paths.js";
import { writeAtomically } from "../../store/writes.js";
import { MONTH_NAME } from "../../text/dates.js";
import { Draft } from "../document/draft.js";
import { listedIn } from "../document/listed.js";
import { INDEX, type IndexLink, indexLinks } from "../files/local-memory.js";
import { archiveOf, type Home, presentAt } from "../site/homes.js";
import type { LockedSite, Site } from "../site/site.js";
import type { AuditedDocument } from "./documents.js";
import { type Fixable, warning } from "./findings.js";

// "project_session_store.md" is about sessions, and "project_session_apr8_9.md" is the dump of one.
const SESSION_DUMP = new RegExp(
  String.raw`^project_session_(?:.*\d|(?:${MONTH_NAME}|notes|summary|logs?|dump)(?![a-z])).*\.md$`,
  "i",
);

export function brokenLinks(site: Site, index: AuditedDocument): Fixable[] {
  if (!index.indexed || basename(index.path) !== INDEX) return [];
  const folder = dirname(index.file);
  const isBroken = ({ target }: IndexLink) => {
    const places = [folder, dirname(folder), site.root].map((base) => resolve(base, target));
    // An index that came with the branch is not followed out of the work tree.
    const visible = index.local ? places : places.filter((place) => isInside(site.root, place));
    return visible.length > 0 && !visible.some((place) => existsSync(place));
  };
  const links = indexLinks(index.document);
  return links.filter(isBroken).map((link) => {
    const { target, listed } = link;
    const isAlone = links.filter((other) => other.listed === listed).length === 1 && listed.block.children.length === 1;
    const remedy = {
      action: `Remove the line for ${target} from ${index.path}`,
      apply: (locked: LockedSite) =>
        removeLine(locked, index, (one) => one.listed.text === listed.text && isBroken(one)),
    };
    const hint = `Correct the link, or remove its line${isAlone ? ": `git memnyx audit --fix` offers to" : ""}.`;
    const finding = warning("broken-link", index.path, listed.block.start + 1, `${target} does not exist.`, hint);
    return { ...finding, remedy: isAlone ? remedy : undefined };
  });
}

function removeLine(site: LockedSite, index: Home, isDoomed: (link: IndexLink) => boolean): boolean {
  const draft = new Draft(readText(index.file) ?? "");
  const link = indexLinks(draft.document).find(isDoomed);
  if (!link) return false;
  archiveVersion(site, archiveOf(site, index), draft.text, site.env.now());
  writeAtomically(index.file, draft.without(link.listed.block));
  return true;
}

export function sessionDumps(documents: readonly AuditedDocument[]): Fixable[] {
  return documents
    .filter(({ path, indexed }) => indexed && SESSION_DUMP.test(basename(path)))
    .map((dump) => {
      const index = documents.find(({ file }) => file === join(dirname(dump.file), INDEX));
      const apply = (site: LockedSite) => {
        if (readText(dump.file) !== dump.text) return false;
        archiveVersion(site, archiveOf(site, dump), dump.text, site.env.now());
        rmSync(dump.file);
        if (index) removeLine(site, index, ({ target }) => basename(target) === basename(dump.file));
        return true;
      };
      const message = "This file is the dump of one session, and not the state of a project.";
      const finding = warning(
        "session-dump",
        dump.path,
        1,
        message,
        "Reconcile what lasts. `git memnyx audit --fix` then offers to archive it.",
      );
      return { ...finding, remedy: { action: `Move ${dump.path} to the archive and out of its index`, apply } };
    });
}

export function completedInProject(site: Site): Fixable[] {
  return completedPlans(site, presentAt(site, ".claude/plans"));
}

/** Claude Code keeps these for all of a user's projects together. */
export function completedByUser(site: Site): Fixable[] {
  const { variables } = site.env;
  const folder = plansFolder(variables);
  const message = "Every task of this list is completed.";
  return [
    ...(folder === presentAt(site, ".claude/plans") ? [] : completedPlans(site, folder)),
    ...completedTaskLists(variables).map((list) => ({
      ...deletable(site, list, isCompletedTaskList),
      rule: "completed-tasks",
      line: null,
      message,
    })),
  ];
}

function completedPlans(site: Site, folder: string | undefined): Fixable[] {
  const plans = folder === undefined ? [] : markdownIn(folder).map((name) => join(folder, name));
  return plans.filter(isCompletedPlan).map((file) => ({
    ...deletable(site, file, isCompletedPlan),
    rule: "completed-plan",
    line: 1,
    message: "Every task of this plan is ticked.",
  }));
}

function isCompletedPlan(file: string): boolean {
  const text = new FileReader().attempt(() => readText(file)) ?? "";
  const ticks = listedIn(parseDocument(text)).flatMap(({ tick }) => tick ?? []);
  return ticks.length > 0 && ticks.every((tick) => tick.toLowerCase() === "x");
}

function deletable(
  site: Site,
  file: string,
  isLeftover: (file: string) => boolean,
): Omit<Fixable, "rule" | "line" | "message"> {
  const path = displayPath(site, file);
  const apply = () => {
    if (!isLeftover(file)) return false;
    rmSync(file, { recursive: true });
    return true;
  };
  const hint = "`git memnyx audit --fix` offers to delete it.";
  return { severity: "notice", path, hint, remedy: { action: `Delete ${path}`, apply } };
}
