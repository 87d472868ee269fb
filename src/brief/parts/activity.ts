import { existsSync } from "node:fs";
import { join } from "node:path";
import { ACTIVE_FOLDER, CLOSED_FOLDER, DEFAULT_DIR, layoutIn } from "../../model/layout.js";
import { isSessionId, readFolderSessionId } from "../../model/naming.js";
import { ownClone, projectPlacements } from "../../project/workspace/placement.js";
import { WORKSPACE_SLUG } from "../../project/workspace/registry.js";
import type { Workspace } from "../../project/workspace/workspace.js";
import type { SessionSummary } from "../../search/catalog/source-contents.js";
import type { FileReader } from "../../sources/reading/file-reader.js";
import { skipChange } from "../../store/dry-run.js";
import { listFolder } from "../../store/files.js";
import { Journal } from "../../store/journal.js";
import { pathWithin } from "../../store/paths.js";
import { readHint, stateDirOf } from "../../store/state.js";
import { compareText } from "../../text/compare.js";
import { compareTimes } from "../../text/time.js";

// A workspace may have many projects and thousands of sessions. This lists folders, starts no git, and reads only the
// active markers and the last session.

export interface ScopedSession extends SessionSummary {
  scope: string;
}

/** A session's file, not yet read. */
interface Listed {
  scope: string;
  root: string;
  path: string;
  /** The journal's version, where it has one. */
  text?: string;
}

const CANDIDATES = 10;

export async function activityIn(
  workspace: Workspace,
  files: FileReader,
): Promise<{ active: ScopedSession[]; last: ScopedSession | undefined }> {
  const scopes = [{ slug: WORKSPACE_SLUG, root: workspace.root }, ...projectPlacements(workspace)];
  const listings = scopes.map(({ slug, root }) => listScope(files, workspace, slug, root));
  const open = await read(
    files,
    listings.flatMap(({ active }) => active),
  );
  return {
    active: open.filter(({ state }) => state === "open").sort((a, b) => compareTimes(b.startedAt, a.startedAt)),
    last: await lastOf(
      files,
      listings.flatMap(({ closed }) => closed),
    ),
  };
}

function listScope(files: FileReader, workspace: Workspace, scope: string, root: string) {
  const namesIn = (base: string, folder: string) =>
    (files.attempt(() => listFolder(pathWithin(base, folder)), true) ?? []).filter(isSessionId);
  const markers = (folder: string, names: readonly string[]) =>
    names.map((name) => ({
      scope,
      root,
      path: `${folder}/${name}`,
      time: readFolderSessionId(name.slice(0, -3)).time,
    }));
  const filesIn = (folder: string) => namesIn(root, folder).filter((name) => name.endsWith(".md"));
  const inFolder = {
    active: markers(ACTIVE_FOLDER, filesIn(ACTIVE_FOLDER)),
    closed: markers(CLOSED_FOLDER, latestOf(filesIn(CLOSED_FOLDER))),
  };

  const isPlainFolder = root === join(workspace.root, "projects", scope) && !existsSync(join(root, ".git"));
  const clone = isPlainFolder ? undefined : files.attempt(() => ownClone(root, { workspace, slug: scope }), true);
  if (!clone) return inFolder;
  const stateDir = stateDirOf(clone);
  const layout = layoutIn(readHint(stateDir, "dir") ?? DEFAULT_DIR);
  const listed = (id: string) => ({ scope, root: clone.root, path: layout.session(id), time: id.slice(0, 10) });
  const live = new Journal(stateDir, skipChange).live().map(({ id, state, text }) => ({ ...listed(id), state, text }));
  const landed = latestOf(namesIn(clone.root, layout.dir))
    .map(listed)
    .filter(({ path }) => !live.some((one) => one.path === path));
  return {
    active: [...inFolder.active, ...live.filter(({ state }) => state === "open")],
    closed: [...inFolder.closed, ...live.filter(({ state }) => state === "finalized"), ...landed],
  };
}

/** Names begin with their day: the last few, of which some may have been abandoned, and all others of those days. */
function latestOf(names: string[]): string[] {
  const since = names.sort().at(-CANDIDATES)?.slice(0, 10) ?? "";
  return names.filter((name) => name >= since);
}

/** By the time in its name. A repository's sessions have only the day there, and their markers have the rest. */
async function lastOf(files: FileReader, closed: (Listed & { time: string })[]): Promise<ScopedSession | undefined> {
  const waiting = closed.sort((a, b) => compareText(a.time, b.time));
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const day = next.time.slice(0, 10);
    const sessions = await read(files, [next, ...waiting.filter(({ time }) => time === day)]);
    const finished = sessions.filter(({ state }) => state === "finalized");
    if (finished.length > 0) return finished.sort((a, b) => (clockTime(a) < clockTime(b) ? -1 : 1)).at(-1);
  }
  return undefined;
}

function clockTime({ id, startedAt }: SessionSummary): string {
  const { time } = readFolderSessionId(id);
  return time.includes("T") ? time : startedAt.slice(0, 19);
}

async function read(files: FileReader, listed: readonly Listed[]): Promise<ScopedSession[]> {
  const versions = listed.flatMap(({ scope, root, path, text = files.text(root, path) }) =>
    text === undefined ? [] : [{ scope, path, text, format: "session" as const }],
  );
  const parsed = await files.parse(versions);
  return versions.flatMap(({ scope }, index) => {
    const session = parsed[index]?.session;
    return session ? [{ ...session, scope }] : [];
  });
}
