import { plainText } from "../../markdown/lines.js";
import type { Decay, Kind } from "../../model/entry/entry.js";
import { usableId } from "../../model/naming.js";
import { type IndexInput, indexEntry } from "../../search/catalog/indexing.js";
import type { ParsedFile } from "../../search/catalog/source-contents.js";
import { tryParseJson } from "../../store/files.js";
import { findDate } from "../../text/dates.js";
import { recordId } from "../formats/foreign-file.js";
import { opening } from "../formats/gist.js";
import { asEntry } from "../formats/record.js";

// mulch keeps one record on each line of `.mulch/expertise/DOMAIN.jsonl`.

const KINDS = new Map<string, Kind>([
  ["convention", "preference"],
  ["failure", "pitfall"],
  ["decision", "decision"],
  ["pattern", "fact"],
  ["reference", "fact"],
]);
const DECAYS = new Map<string, Decay>([
  ["foundational", "long"],
  ["tactical", "medium"],
  ["observational", "short"],
]);
const NOT_ITS_TEXT = ["id", "type", "classification", "recorded_at", "status", "name", "title"];

export function read(text: string, path: string): ParsedFile {
  const lines = plainText(text).split("\n");
  const records = lines.map((line, start) => line.trim() && recordOn(line, start, path));
  const bad = records.flatMap((record, index) => (record === undefined ? index + 1 : []));
  const others = bad.length > 1 ? `, nor are ${bad.length - 1} more` : "";
  return {
    entries: records.flatMap((record) => (record ? indexEntry(record) : [])),
    problem: bad.length > 0 ? `${path}: line ${bad[0]} is not a mulch record${others}. The rest was read.` : undefined,
  };
}

function recordOn(line: string, start: number, path: string): IndexInput | undefined {
  const fields = tryParseJson<Record<string, unknown> | null>(line);
  if (typeof fields?.type !== "string") return undefined;
  const strings = (...values: unknown[]) => values.flat().filter((value) => typeof value === "string");
  const texts = (...keys: string[]) => strings(...keys.map((key) => fields[key]));
  // A project may define types of its own, with any fields.
  const own = Object.keys(fields).filter((key) => !NOT_ITS_TEXT.includes(key) && typeof fields[key] === "string");
  const [title] = texts("title", "name");
  const said = [
    ...texts(...own.filter((key) => key !== "resolution")),
    ...texts("resolution").map((fix) => `Fix: ${fix}`),
  ];
  if (!title && said.length === 0) return undefined;
  const evidence = Object(fields.evidence) as Record<string, unknown>;
  // Paths in a package's own store are relative to that package.
  const fromTop = (file: string) => path.replace(/\.mulch\/.*$/i, "") + file;
  // A reference to another domain's record is `DOMAIN:ID`.
  const ids = (key: string) => texts(key).map((id) => id.replace(/^.*:/, ""));
  return asEntry({
    id: usableId(texts("id")[0]) ?? recordId(path, title ?? said[0]),
    kind: KINDS.get(fields.type) ?? "note",
    title,
    gist: said.map((part) => opening([part])).join(" "),
    body: [path.replace(/^.*\/|\.jsonl$/gi, ""), ...said, ...texts("tags")].join("\n"),
    status: texts("status")[0],
    at: findDate(texts("recorded_at")[0] ?? "")?.date,
    decay: DECAYS.get(texts("classification")[0] ?? ""),
    evidence: [
      ...strings(fields.files, evidence.file).map(fromTop),
      ...texts("dir_anchors").map((folder) => fromTop(folder.replace(/\/?$/, "/"))),
    ],
    supersedes: ids("supersedes"),
    start,
  });
}
