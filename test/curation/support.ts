import { parsePatch } from "../../src/curation/patch/patch-schema.js";
import { reviseDocument } from "../../src/curation/patch/revise.js";
import { reconcile } from "../../src/index.js";
import { Sandbox } from "../support/sandbox.js";
import { DIR } from "../support/team.js";

export const NOW = new Date(2026, 5, 15, 12);
export const ARCHIVE = "batch_logs/project_memory_archive";
export const STATUS_FILE = "docs/PROJECT_STATUS.md";

export const STATUS = `# Shop

## What It Does

- **Checkout**: takes cards
- **Search**: by title

## Stack

- Node 20,   Postgres

## Status (Mar 3, 2026)

- The beta is closed

## Backlog

- [ ] Add rate limits
- [ ] Export orders as CSV #finance
`;

/** The pure part of reconcile, at a fixed time and on a clean branch. */
export function revise(text, patch, context = {}) {
  const git = { branch: "main", uncommitted: 0, commits: [] };
  return reviseDocument(text, parsePatch(patch), { now: NOW, policies: {}, git, ...context });
}

/** A repository with these files committed. */
export function projectWith(files, { optedIn = true } = {}) {
  const work = new Sandbox().repository("shop");
  work.commit({ ".gitignore": "/batch_logs/\n", ...(optedIn && { [`${DIR}/README.md`]: "# Sessions\n" }), ...files });
  return work;
}

export function at(folder, now = NOW) {
  return folder.envWith({ now: () => now });
}

export function apply(folder, file, patch, options = {}) {
  return reconcile(at(folder), { file, patch, yes: true, ...options });
}

/** Claude Code's memory folder for a project. */
export function claudeFolder(work) {
  return work.sandbox.folder(`home/.claude/projects/${work.path.replaceAll(/[^A-Za-z0-9]/g, "-")}/memory`);
}

export function outcomes({ files }) {
  return files.map(({ path, outcome }) => `${path} ${outcome}`);
}
