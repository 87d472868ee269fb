import { rmSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../text/compare.js";
import { listFolder } from "./files.js";
import type { Lock } from "./lock.js";
import { writeAtomically } from "./writes.js";

const VERSIONS_KEPT = 30;
const VERSION = /^_(\d{8}_\d{6})(?:_(\d+))?\.md$/;

/** Where one document's prior versions are kept. */
export interface Archive {
  folder: string;
  /** What the name of each version starts with. */
  stem: string;
}

/** The entries that caps have taken out of the document. It is no version, so rotation never reaches it. */
export function evictedName({ stem }: Pick<Archive, "stem">): string {
  return `${stem}.evicted.md`;
}

/** Keeps a version, and deletes all but the newest 30. Returns its path. */
export function archiveVersion(_lock: Lock, { folder, stem }: Archive, text: string, now: Date): string {
  const versions = listFolder(folder)
    .flatMap((name) => {
      const [, time, repeat = "1"] = (name.startsWith(stem) && VERSION.exec(name.slice(stem.length))) || [];
      return time ? [{ name, time, repeat: Number(repeat) }] : [];
    })
    .sort((a, b) => compareText(b.time, a.time) || b.repeat - a.repeat);
  const time = now.toISOString().slice(0, 19).replaceAll(/[-:]/g, "").replace("T", "_");
  const sameSecond = versions.find((version) => version.time === time);
  const repeat = sameSecond ? `_${String(sameSecond.repeat + 1).padStart(2, "0")}` : "";
  const path = join(folder, `${stem}_${time}${repeat}.md`);
  writeAtomically(path, text, { durable: true });
  for (const { name } of versions.slice(VERSIONS_KEPT - 1)) rmSync(join(folder, name), { force: true });
  return path;
}
