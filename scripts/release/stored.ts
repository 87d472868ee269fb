import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { formatArchive, type Member, parseArchive } from "./archive.js";
import { Place } from "./place.js";

// Each folder at the top of a site is kept as NAME.files, and a repository's commits as NAME.commits, a fast-export
// stream. Refs and reflogs are among the files: the stream keeps every commit's id, so they still fit.

const ROOT = "@@ROOT@@";
const NODE = "@@NODE@@";
const NOT_KEPT = /\/memnyx\/(.+\/)?(runtime|cache)$|\.git\/(.+\/)?(objects|index|COMMIT_EDITMSG|(FETCH|ORIG)_HEAD)$/;

/** The files that keep all that is in the site, by name. */
export function captureStored(top: Place): Record<string, string> {
  const files: Record<string, string> = {};
  for (const name of readdirSync(top.path)) {
    const place = top.folder(name);
    const committed = new Set(unchangedFiles(place).map((path) => join(name, path)));
    const members = membersOf(top, name).filter(({ path }) => !committed.has(path));
    files[`${name}.files`] = formatArchive(members);
    const objects = objectFolderOf(place);
    if (existsSync(objects)) files[`${name}.commits`] = withObjects(top, objects, exportCommits);
  }
  return files;
}

/** Puts what `captureStored` kept in `folder` into an empty site. No clone has a runtime until `init` runs there. */
export function restoreStored(folder: string, top: Place): void {
  const names = readdirSync(folder).flatMap((file) => /^(.+)\.files$/.exec(file)?.[1] ?? []);
  for (const name of names) {
    for (const member of parseArchive(readFileSync(join(folder, `${name}.files`), "utf8"))) writeMember(top, member);
    const commits = join(folder, `${name}.commits`);
    if (!existsSync(commits)) continue;
    const objects = objectFolderOf(top.folder(name));
    mkdirSync(objects);
    withObjects(top, objects, (scratch) =>
      scratch.output("git", ["fast-import", "--quiet"], readFileSync(commits, "utf8")),
    );
  }
  for (const place of names.map((name) => top.folder(name)).filter(isWorkTree)) {
    place.git("read-tree", "HEAD");
    // A file that was kept because it differs from its commit is there already, and stays.
    place.output("git", ["checkout-index", "-uz", "--stdin"], place.git("ls-files", "-z", "--deleted"));
  }
}

function isWorkTree(place: Place): boolean {
  return existsSync(join(place.path, ".git"));
}

function objectFolderOf(place: Place): string {
  return join(place.path, isWorkTree(place) ? ".git/objects" : "objects");
}

function unchangedFiles(place: Place): string[] {
  if (!isWorkTree(place)) return [];
  const changed = place.git("diff", "-z", "--name-only", "HEAD").split("\0");
  const committed = place.git("ls-tree", "-rz", "--name-only", "HEAD").split("\0");
  return committed.filter((path) => !changed.includes(path));
}

function membersOf(top: Place, path: string): Member[] {
  if (NOT_KEPT.test(path)) return [];
  const full = join(top.path, path);
  const stats = lstatSync(full);
  const relocatable = (text: string) => text.replaceAll(top.path, ROOT).replaceAll(process.execPath, NODE);
  if (stats.isSymbolicLink()) return [{ type: "link", path, text: relocatable(readlinkSync(full)) }];
  if (stats.isFile())
    return [{ type: stats.mode & 0o100 ? "program" : "file", path, text: relocatable(top.read(path)) }];
  const inside = readdirSync(full).flatMap((name) => membersOf(top, join(path, name)));
  return inside.length > 0 ? inside : [{ type: "folder", path, text: "" }];
}

function writeMember(top: Place, { type, path, text }: Member): void {
  const full = join(top.path, path);
  const relocated = text.replaceAll(ROOT, top.path).replaceAll(NODE, process.execPath);
  mkdirSync(type === "folder" ? full : dirname(full), { recursive: true });
  if (type === "link") symlinkSync(relocated, full);
  else if (type !== "folder") writeFileSync(full, relocated, { mode: type === "program" ? 0o755 : 0o644 });
}

/** Works on a repository's objects from a scratch repository, so that the stream's refs never reach the real one. */
function withObjects(top: Place, objects: string, work: (scratch: Place) => string): string {
  top.git("init", "-q", "--bare", "scratch.git");
  const variables = { ...top.site.variables, GIT_OBJECT_DIRECTORY: objects };
  const scratch = new Place({ ...top.site, variables }, "scratch.git");
  try {
    return work(scratch);
  } finally {
    rmSync(scratch.path, { recursive: true });
  }
}

/** Also those that no ref reaches, since stranded memory is in such commits. */
function exportCommits(scratch: Place): string {
  const objects = scratch.git("cat-file", "--batch-all-objects", "--batch-check").split("\n");
  const commits = objects.flatMap((line) => /^(\w+) commit /.exec(line)?.[1] ?? []);
  for (const tip of scratch.git("merge-base", "--independent", ...commits).split("\n")) {
    scratch.git("update-ref", `refs/tips/${tip.slice(0, 7)}`, tip);
  }
  return scratch.output("git", ["fast-export", "--all", "--show-original-ids"]);
}
