import { readlinkSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { MemnyxError } from "../../errors.js";
import type { RepositoryScope } from "../../project/scope.js";
import { isFolder, isLink, readText, statIfPresent } from "../../store/files.js";
import { isInside } from "../../store/paths.js";
import { type SetupChange, setFile } from "../plan/changes.js";
import { projectJsonIndent } from "../plan/indentation.js";
import { readLedger } from "../plan/ledger.js";
import type { SetupPlan } from "../plan/step.js";

const MOST_LINKS = 20;

/**
 * The agents' files as they will be. Agents share files, by name and by symbolic link, so every edit goes through
 * here and each real file gets one change. Names are relative to the top of the work tree.
 */
export class PlannedFiles {
  readonly #scope: RepositoryScope;
  readonly #texts = new Map<string, string | undefined>();
  readonly #warnings = new Set<string>();

  constructor(scope: RepositoryScope) {
    this.#scope = scope;
  }

  get scope(): RepositoryScope {
    return this.#scope;
  }

  get jsonIndent(): string {
    return projectJsonIndent(this.#scope);
  }

  /** The real file behind a name, which need not exist. Undefined when a link leads out of the work tree. */
  locate(name: string): string | undefined {
    const { root } = this.#scope.repository;
    let path = resolve(root, name);
    for (let links = 0; links < MOST_LINKS; links++) {
      const parts = relative(root, path).split(sep);
      if (!isInside(root, path) || parts.some((part) => part.toLowerCase() === ".git")) return undefined;
      const steps = parts.map((_, index) => join(root, ...parts.slice(0, index + 1)));
      const link = steps.find(isLink);
      if (!link) return path;
      path = resolve(dirname(link), readlinkSync(link), relative(link, path));
    }
    return undefined;
  }

  read(name: string): string | undefined {
    const path = this.locate(name);
    if (path === undefined) return undefined;
    return this.#texts.has(path) ? this.#texts.get(path) : readText(path);
  }

  /** No text removes the file. */
  write(name: string, text: string | undefined): void {
    const path = this.locate(name);
    if (path === undefined) {
      this.warn(`${name} is behind a link that leaves the work tree, so it was not edited.`);
      return;
    }
    this.#requireFolders(path);
    this.#texts.set(path, text);
  }

  /** Writes what is left of a file without our part. If that is `empty`, and `init` made the file, it is removed. */
  writeRemainder(name: string, text: string, ours: RegExp, empty = ""): void {
    this.write(name, text.trim() === empty && this.original(name, ours) === undefined ? undefined : text);
  }

  /** What the file held before this clone's `init`, where that is known and had no part of ours yet. */
  original(name: string, ours: RegExp): string | undefined {
    const before = readLedger(this.#scope).files[this.locate(name) ?? ""]?.before;
    return typeof before === "string" && !ours.test(before) ? before : undefined;
  }

  warn(warning: string): void {
    this.#warnings.add(warning);
  }

  plan(): SetupPlan {
    const changes: SetupChange[] = [...this.#texts].flatMap(([path, text]) => setFile(path, text));
    return { changes, warnings: [...this.#warnings] };
  }

  /** Checks while planning that no file stands where a folder is needed, so that nothing is left half set up. */
  #requireFolders(path: string): void {
    let folder = dirname(path);
    while (!statIfPresent(folder)) folder = dirname(folder);
    if (isFolder(folder)) return;
    const name = relative(this.#scope.repository.root, folder);
    throw new MemnyxError("bad-file", `${name} is a file, where a folder is needed.`, "Move it out of the way.");
  }
}
