import { join } from "node:path";
import { attempt } from "../../errors.js";
import { ACTIVE_FOLDER, type Layout } from "../../model/layout.js";
import { parseCopy } from "../../model/session/session.js";
import { type Apply, skipChange } from "../../store/dry-run.js";
import { listFolder, readJson, readText } from "../../store/files.js";
import { Journal, type SessionRecord } from "../../store/journal.js";
import { pathWithin } from "../../store/paths.js";
import { writeIfPossible } from "../../store/writes.js";
import { newRecord } from "../records.js";

/** For each agent's session id, the session that it last wrote to. Those who give no id share the empty key. */
type LastWritten = Record<string, string>;

const CALLERS_KEPT = 200;

export interface MarkerFolder {
  root: string;
  layout: Layout;
  stateDir: string;
  /** The calling agent's session id, or the empty string. */
  caller: string;
  apply: Apply;
}

/**
 * A folder keeps no second copy: other tools move and delete its markers, and a copy would bring them back. Its journal
 * is read from `sessions/active/`, anew under each lock, so that the lifecycle finds its records as in a repository.
 */
export class FolderJournal extends Journal {
  readonly #folder: MarkerFolder;
  #loaded: Map<string, SessionRecord> | undefined;

  constructor(folder: MarkerFolder) {
    super(folder.stateDir, skipChange);
    this.#folder = folder;
  }

  override scratchDir(): undefined {
    return undefined;
  }

  override warnings(): string[] {
    return [];
  }

  /** Those that cannot be read are among them. */
  override liveIds(): string[] {
    const { root, layout } = this.#folder;
    const names = listFolder(pathWithin(root, ACTIVE_FOLDER)).sort();
    return names.flatMap((name) => layout.sessionAt(`${ACTIVE_FOLDER}/${name}`) ?? []);
  }

  override refresh(): void {
    this.#loaded = undefined;
  }

  override live(): SessionRecord[] {
    return [...this.#records.values()];
  }

  override get(id: string): SessionRecord | undefined {
    return this.#records.get(id);
  }

  override has(id: string): boolean {
    return this.#records.has(id);
  }

  override save(record: SessionRecord): SessionRecord {
    const { caller, apply } = this.#folder;
    const isWritten = record.text !== this.#records.get(record.id)?.text || record.callers.includes(caller);
    const isCallers = caller === "" || record.callers.includes(caller);
    this.#records.set(record.id, record);
    const { [caller]: last, ...others } = this.#lastWritten();
    if (isWritten && isCallers && last !== record.id) {
      const kept = [...Object.entries(others).slice(-CALLERS_KEPT), [caller, record.id]];
      apply(() => writeIfPossible(this.#callersFile, JSON.stringify(Object.fromEntries(kept))));
    }
    return record;
  }

  get #callersFile(): string {
    return join(this.#folder.stateDir, "callers.json");
  }

  #lastWritten(): LastWritten {
    return readJson<LastWritten | null>(this.#callersFile) ?? {};
  }

  get #records(): Map<string, SessionRecord> {
    this.#loaded ??= this.#load();
    return this.#loaded;
  }

  /** The active markers, and the caller's last session even if it is closed, so that finalizing twice changes nothing. */
  #load(): Map<string, SessionRecord> {
    const { caller } = this.#folder;
    const last = this.#lastWritten();
    const active = this.liveIds();
    const records = [...new Set([...active, ...(last[caller] ? [last[caller]] : [])])].flatMap(
      (id) => this.#read(id) ?? [],
    );
    // A marker lists every agent that has had it, and each has one current session.
    const hasMovedOn = (agent: string, id: string) => last[agent] !== id && active.includes(last[agent] ?? "");
    return new Map(
      records.map((record) => [
        record.id,
        { ...record, callers: record.callers.filter((agent) => !hasMovedOn(agent, record.id)) },
      ]),
    );
  }

  #read(id: string): SessionRecord | undefined {
    const { root, layout } = this.#folder;
    // One damaged marker must not stop the other sessions. Readers warn of it, and naming it gives the error.
    const text = attempt(() => readText(pathWithin(root, layout.session(id)))).value;
    const session = parseCopy(text, id, layout.session(id));
    if (!text || !session) return undefined;
    const { started_at: openedAt, agent_session_ids: callers = [] } = session.marker;
    const opening = { id, openedAt, base: null, branch: null, worktree: "." };
    return { ...newRecord(opening, session, undefined), observed: text, callers };
  }
}
