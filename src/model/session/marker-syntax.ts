import * as z from "zod/mini";
import { errorAt } from "../../errors.js";
import { type FrontMatterValue, readFrontMatter, writeFrontMatter } from "../../markdown/front-matter.js";
import { ISO_TIME } from "../../text/time.js";
import { folderSessionAt } from "../layout.js";
import { hasRandomSuffix } from "../naming.js";
import { validate } from "../validate.js";
import { folderMarkerKeys } from "./folder-marker.js";
import { DETACHED, FORMAT, type Marker, STATES } from "./marker.js";

const text = z.optional(z.string());
const time = z.string().check(z.regex(ISO_TIME, "must be an ISO 8601 time"));
const list = z.optional(
  z.pipe(
    z.union([z.array(z.string()), z.string()], "must be a list"),
    z.transform((value) => (typeof value === "string" ? value.split(/,\s*/) : value)),
  ),
);
const number = z.pipe(
  z.string().check(z.regex(/^#?\d+$/, "must be a number")),
  z.transform((value) => Number(value.replace("#", ""))),
);

const schema = z.object({
  session_id: z.string(),
  state: z.enum(STATES),
  branch: z._default(z.string(), DETACHED),
  started_at: time,
  target: text,
  pr: z.optional(number),
  issues: list,
  agent: text,
  agent_session_ids: list,
  project_slug: text,
  workstream_slug: text,
  open_item_slug: text,
  open_item_summary: text,
  resumed_at: z.optional(time),
  fingerprint: text,
  follows: text,
  finalized_at: z.optional(time),
  done: list,
  closes: list,
  work: list,
  entries: list,
});

const HINT = "Correct the front matter by hand. No entry was changed.";

/** Undefined for a session in the older form, which has no front matter. */
export function readMarker(source: string, id: string, path: string): Marker | undefined {
  const frontMatter = folderSessionAt(path)
    ? ({ status: "read", data: folderMarkerKeys(source, id, path) } as const)
    : readFrontMatter(source);
  const badMarker = (problem: string) => errorAt("bad-marker", { source: path, problem }, HINT);
  if (frontMatter.status === "invalid") throw badMarker(`the marker is not valid YAML (${frontMatter.reason}).`);
  const data = frontMatter.status === "read" ? frontMatter.data : {};
  if (!("format" in data || "session_id" in data || "state" in data)) {
    const damaged =
      /^session_id:/m.test(source) || (hasRandomSuffix(id) && !/^\|\s*\**(Session|Branch)\b/im.test(source));
    if (!damaged) return undefined;
    throw badMarker("the marker is missing. It stands between two `---` lines at the very top.");
  }
  if (Number(data.format) > FORMAT) {
    const tooNew = `has format ${Number(data.format)}, and this memnyx reads up to ${FORMAT}.`;
    const hint = "Upgrade memnyx and run its `init` again.";
    throw errorAt("bad-marker", { source: path, problem: `this ${tooNew}` }, hint, `${path} ${tooNew}`);
  }
  if (data.format !== undefined && Number(data.format) !== FORMAT) throw badMarker(`\`format\` must be ${FORMAT}.`);
  const given = Object.fromEntries(Object.entries(data).filter(([, value]) => value !== "" && value !== null));
  return validate<Marker>(schema, given, { code: "bad-marker", name: path, hint: HINT });
}

/** Sets marker keys. A key that is undefined or an empty list is left as it is. */
export function writeMarker(source: string, changes: Partial<Marker>, isNew = false): string {
  const values = Object.entries(changes).flatMap(([key, value]): [string, FrontMatterValue][] => {
    if (value === undefined || (Array.isArray(value) && value.length === 0)) return [];
    const numbered = key === "issues" && Array.isArray(value);
    return [[key, numbered ? value.map((issue) => (/^[1-9]\d*$/.test(issue) ? Number(issue) : issue)) : value]];
  });
  return writeFrontMatter(source, Object.fromEntries(isNew ? [["format", FORMAT], ...values] : values));
}
