import { type Progress, withProgress } from "../../env.js";
import { MemnyxError, systemCode } from "../../errors.js";
import type { CommittedMemory } from "../../project/session-store.js";
import type { FileFormat, ParsedFile } from "../../search/catalog/source-contents.js";
import { CacheTable } from "../../store/cache.js";
import { blobText, readText } from "../../store/files.js";
import { markdownUnder } from "../../store/markdown-files.js";
import { pathWithin } from "../../store/paths.js";
import { blobIdOf } from "../../text/hash.js";
import { toolSourceOf } from "../tools/table.js";

/** One version of a file: its text, or the blob that git holds it in. */
export interface FileVersion {
  path: string;
  format: FileFormat;
  text?: string | undefined;
  blob?: string | undefined;
}

interface ReaderOptions {
  cache?: CacheTable<ParsedFile>;
  /** Needed for the versions that are given as blobs. */
  objects?: CommittedMemory["objects"];
  progress?: Progress | undefined;
  /** The time, in milliseconds since 1970, after which no more is parsed. */
  deadline?: number | undefined;
}

/** Reads memory files, and parses only the content that it has not seen before. */
export class FileReader {
  /** The files that could not be read. One bad file never stops a reader. */
  readonly warnings: string[] = [];
  readonly #cache: CacheTable<ParsedFile>;
  /** Set once something was left unread because time ran out. */
  isPartial = false;
  readonly #objects: ReaderOptions["objects"];
  readonly #progress: Progress | undefined;
  readonly #deadline: number | undefined;

  constructor({ cache = new CacheTable(undefined, ""), objects, progress, deadline }: ReaderOptions = {}) {
    this.#cache = cache;
    this.#objects = objects;
    this.#progress = progress;
    this.#deadline = deadline;
  }

  /** In milliseconds. Undefined where there is no deadline. */
  get timeLeft(): number | undefined {
    return this.#deadline && Math.max(1, this.#deadline - Date.now());
  }

  /** Whether long work must be left for the next reader. Ask only when there is some left. */
  mustStop(): boolean {
    this.isPartial ||= this.#deadline !== undefined && Date.now() >= this.#deadline;
    return this.isPartial;
  }

  /** The text of each version, or undefined with a warning. The blobs are read with one call to git. */
  *texts(files: readonly FileVersion[]): Generator<string | undefined, undefined> {
    const objects = this.#objects?.(files.flatMap(({ text, blob }) => (text === undefined && blob) || []));
    for (const { path, text, blob = "" } of files)
      yield text ?? this.attempt(() => blobText(objects?.get(blob)?.bytes, path));
  }

  /** The text of a file under `root`. It follows no symbolic link. */
  text(root: string, path: string, { quiet = false } = {}): string | undefined {
    return this.attempt(() => readText(pathWithin(root, path)), quiet);
  }

  markdownUnder(root: string, folder: string): string[] {
    return this.attempt(() => markdownUnder(root, folder)) ?? [];
  }

  /** Runs a read, and turns its failure into a warning. */
  attempt<T>(read: () => T, quiet = false): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Error) || !(error instanceof MemnyxError || systemCode(error))) throw error;
      if (!quiet) this.warnings.push(`Not read: ${error.message}${"hint" in error ? ` ${error.hint}` : ""}`);
      return undefined;
    }
  }

  /** The results are in the order of `files`. Once `mustStop` says so, the files that are left have no entries. */
  async parse(files: readonly FileVersion[], mustStop?: () => boolean): Promise<ParsedFile[]> {
    const keyed = files.map((file) => ({ file, key: keyOf(file) }));
    const unseen = keyed.filter(({ key }) => !this.#cache.get(key));
    if (unseen.length > 0) {
      // The parsers take longer to load than a warm brief takes to write.
      const { parseFile } = await import("../formats/parse-file.js");
      const texts = this.texts(unseen.map(({ file }) => file));
      for (const { file, key } of withProgress(unseen, "indexing memory", this.#progress)) {
        if (mustStop?.()) break;
        const text = texts.next().value;
        const tool = file.format === "foreign" ? await toolSourceOf(file.path)?.load() : undefined;
        if (text !== undefined) this.#cache.set(key, parseFile(file.format, file.path, text, tool?.read));
      }
    }
    return keyed.map(({ key }) => this.#cache.get(key) ?? { entries: [] });
  }

  save(): void {
    this.#cache.save();
  }
}

/** A text is named as git names it, so that a file is not parsed again once it is committed. */
export function contentIdOf({ text = "", blob }: FileVersion): string {
  return blob ?? blobIdOf(text);
}

/** Names all that the result of parsing a version depends on. */
export function keyOf(file: FileVersion): string {
  return `${contentIdOf(file)} ${file.format} ${JSON.stringify(file.path)}`;
}
