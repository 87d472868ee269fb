import { isSessionId } from "./naming.js";

/** Where memory files are, relative to the top of the work tree or of a workspace's scope. */
export interface Layout {
  /** The folders that hold the memory files. */
  folders: string[];
  /** Where finished sessions are moved to, if they are. */
  closedFolder?: string;
  /** The headings and dates that durable memory is written with. */
  durableForm: "memory" | "lessons";
  dir: string;
  durable: string;
  folded: string;
  /** Where the oldest durable entries are moved to. */
  archiveFolder: string;
  session(id: string): string;
  /** The id of the session whose file this is, if it is one. */
  sessionAt(path: string): string | undefined;
  /** Every path that may be a session's file, given what each folder holds. */
  sessionPaths(namesIn: (folder: string) => string[]): string[];
  /** Undefined where fold writes no daily log. */
  dailyLog: ((date: string) => string) | undefined;
  workstream(slug: string): string;
  contains(path: string): boolean;
}

export function layoutIn(dir: string): Layout {
  const contains = (path: string): boolean => path.startsWith(`${dir}/`);
  return {
    folders: [dir],
    durableForm: "memory",
    dir,
    durable: `${dir}/MEMORY.md`,
    folded: `${dir}/FOLDED.md`,
    archiveFolder: `${dir}/memory`,
    session: (id) => `${dir}/${id}/memory.md`,
    sessionAt(path) {
      const id = contains(path) && path.endsWith("/memory.md") ? path.slice(dir.length + 1, -"/memory.md".length) : "";
      return isSessionId(id) ? id : undefined;
    },
    sessionPaths: (namesIn) => namesIn(dir).map((name) => `${dir}/${name}/memory.md`),
    dailyLog: (date) => `${dir}/memory/${date}.md`,
    workstream: (slug) => `${dir}/workstreams/${slug}.md`,
    contains,
  };
}

/** The file in a repository's memory folder that explains it to people. */
export function readmeIn(dir: string): string {
  return `${dir}/README.md`;
}

export const CLOSED_FOLDER = "sessions";
export const ACTIVE_FOLDER = "sessions/active";
export const LESSONS = ".claude/memory/lessons-learned.md";

export function folderSessionPath(id: string, isActive: boolean): string {
  return `${isActive ? ACTIVE_FOLDER : CLOSED_FOLDER}/${id}.md`;
}

export function folderSessionAt(path: string): string | undefined {
  const id = /^sessions\/(?:active\/)?([^/]+)\.md$/.exec(path)?.[1];
  return id !== undefined && isSessionId(id) ? id : undefined;
}

/** A session's file moves when it closes, so its path depends on which `exists`.  */
export function folderLayout(exists: (path: string) => boolean): Layout {
  const isClosed = (id: string) => exists(folderSessionPath(id, false)) && !exists(folderSessionPath(id, true));
  return {
    folders: [CLOSED_FOLDER, "workstreams"],
    closedFolder: CLOSED_FOLDER,
    durableForm: "lessons",
    dir: CLOSED_FOLDER,
    durable: LESSONS,
    folded: ".claude/FOLDED.md",
    archiveFolder: `${CLOSED_FOLDER}/memory`,
    session: (id) => folderSessionPath(id, !isClosed(id)),
    sessionAt: folderSessionAt,
    sessionPaths: (namesIn) =>
      [ACTIVE_FOLDER, CLOSED_FOLDER].flatMap((folder) => namesIn(folder).map((name) => `${folder}/${name}`)),
    dailyLog: undefined,
    workstream: (slug) => `workstreams/${slug}.md`,
    contains: (path) => path === LESSONS || /^(sessions|workstreams)\//.test(path),
  };
}

/**
 * `2026-a0001.md`: the year of its newest entry, and a running number. Earlier versions read every file beside the daily
 * logs whose name is as long as a date, so they find these entries too.
 */
export function archiveName(year: string, number: number): string {
  return `${year}-a${String(number).padStart(4, "0")}.md`;
}

/** The running number of the archive file that a text ends in, or else 0. */
export function archiveNumber(path: string): number {
  return Number(/\d{4}-a(\d{4})\.md$/.exec(path)?.[1] ?? 0);
}

export function isArchive({ archiveFolder }: Layout, path: string): boolean {
  const name = path.slice(-"0000-a0000.md".length);
  return archiveNumber(name) > 0 && path === `${archiveFolder}/${name}`;
}

/** MEMORY.md, or one of its archive files. */
export function isDurableFile(layout: Layout, path: string): boolean {
  return path === layout.durable || isArchive(layout, path);
}

/** The memory folder of a repository whose config names none. */
export const DEFAULT_DIR = "docs/agent-sessions";
