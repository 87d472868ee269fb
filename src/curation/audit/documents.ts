import { basename, dirname, join } from "node:path";
import { INSTRUCTION_FILES } from "../../agents/instruction-files.js";
import { type Document, parseDocument } from "../../markdown/document.js";
import { isDurableFile, layoutIn } from "../../model/layout.js";
import { scopeIn } from "../../project/open/repository.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import type { Memory } from "../../search/memory.js";
import { readMemory } from "../../sources/all.js";
import { FileReader } from "../../sources/reading/file-reader.js";
import { beginReading, type Reading } from "../../sources/reading/reading.js";
import { displayPath } from "../../store/paths.js";
import { privateMemoryOf } from "../../store/state.js";
import { onceOnly } from "../../text/once.js";
import { PROJECT_MEMORY } from "../files/project-memory.js";
import { DECISION_FOLDERS, type Home, presentAt, STATUS_FILES } from "../site/homes.js";
import type { Site } from "../site/site.js";

/**
 * - `state`: says what is true now.
 * - `record`: a decision record or knowledge base entry, whose Status is a verdict and does not age.
 * - `durable`, `workstream`: what fold writes.
 * - `provenance`: sessions, daily logs and private entries. They tell what was, and so cannot go stale as a whole.
 */
type Role = "state" | "record" | "durable" | "workstream" | "provenance";

export interface AuditedDocument extends Home {
  text: string;
  document: Document;
  role: Role;
  /** In a folder that a MEMORY.md lists, as Claude Code keeps them. */
  indexed: boolean;
}

export interface AllMemory {
  documents: AuditedDocument[];
  /** The entries that readers are shown, from every source. */
  entries: MemoryEntry[];
  disputes: Memory["disputes"];
  /** Undefined in a folder that has no memory of its own. */
  reading: Reading | undefined;
  /** Why some files could not be read. */
  unread: string[];
}

const CHECKED_IN_MEMORY = ".claude/memory";
const RECORD_FOLDER = /(?:^|\/)(?:adrs?|decisions|kb|session_context)\//;

/** Files that were only found by their shape are their owners' to tend, and are left out of `documents`. */
export async function readAllMemory(site: Site): Promise<AllMemory> {
  const { root, config, scope, claudeMemory } = site;
  const files = new FileReader();
  const { entries, disputes, reading } = await currentEntries(site);
  const documents = new Map<string, AuditedDocument>();
  const add = (base: string, name: string, role: Role, path = displayPath(site, join(base, name))) => {
    const file = join(base, name);
    const text = documents.has(file) ? undefined : files.text(base, name);
    if (text === undefined) return;
    const local = dirname(file) === claudeMemory?.folder;
    const indexed = local || dirname(path) === CHECKED_IN_MEMORY;
    // Most are sessions, of which only the text is looked at.
    const parse = onceOnly(() => parseDocument(text));
    documents.set(file, {
      file,
      path,
      text,
      local,
      indexed,
      role,
      get document() {
        return parse();
      },
    });
  };

  const layout = scope?.layout ?? layoutIn(config.dir);
  const ownRoot = scope ? scope.store.rootOf(scope.here) : root;
  for (const path of layout.folders.flatMap((folder) => files.markdownUnder(ownRoot, folder))) {
    const isWorkstream = path === layout.workstream(basename(path, ".md"));
    const role = isDurableFile(layout, path) ? "durable" : isWorkstream ? "workstream" : "provenance";
    add(ownRoot, path, role, ownRoot === (scope?.here.root ?? root) ? path : undefined);
  }
  const foreign = [
    ...[PROJECT_MEMORY, ...STATUS_FILES, ...INSTRUCTION_FILES].filter((path) => presentAt(site, path)),
    ...[...DECISION_FOLDERS, CHECKED_IN_MEMORY].flatMap((folder) => files.markdownUnder(root, folder)),
    ...entries.flatMap(({ origin }) =>
      origin.format === "foreign" && origin.reach === "here" && !origin.byShape ? origin.path : [],
    ),
  ];
  const roleOf = (path: string) =>
    path === layout.durable ? "durable" : RECORD_FOLDER.test(path) ? "record" : "state";
  for (const path of new Set(foreign)) add(root, path, roleOf(path));
  const addAll = (folder: string, role: Role) => {
    for (const name of files.markdownUnder(folder, "")) add(folder, name, role);
  };
  if (claudeMemory) addAll(claudeMemory.folder, "state");
  if (scope) addAll(privateMemoryOf(scope.stateDir), "provenance");
  return { documents: [...documents.values()], entries, disputes, reading, unread: [...new Set(files.warnings)] };
}

async function currentEntries({
  repository,
  scope,
  env,
  root,
}: Site): Promise<Pick<AllMemory, "entries" | "disputes" | "reading">> {
  // As a dry run, it leaves no cache in a repository that has not opted in.
  const read = scope ?? (repository && (await scopeIn(repository, env, { dryRun: true })));
  if (!read) return { entries: [], disputes: new Map(), reading: undefined };
  const reading = beginReading(read);
  const memory = await readMemory(reading);
  // In a workspace a reader is shown other scopes' entries too.
  return { entries: memory.entries().filter(({ origin }) => origin.root === root), disputes: memory.disputes, reading };
}
