import * as z from "zod/mini";
import { MemnyxError } from "../../errors.js";
import { validate } from "../../model/validate.js";
import { parseJson } from "../../store/json-settings.js";
import { shorten } from "../../text/display.js";

export const REGISTRY_PATH = ".claude/projects-index.json";
export const SCHEMA_VERSION = "1.0";
/** A session that belongs to the workspace itself, and to none of its projects, has this `project_slug`. */
export const WORKSPACE_SLUG = "workspace";

const PROJECT_SLUG = /^[a-z][a-z0-9-]*$/;
const HINT = "Correct it by hand, or restore it from a backup. It was not changed.";

export interface Registration {
  slug: string;
  description: string;
  created: string | null;
}

const text = z.optional(z.nullable(z.string()));
const schema = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION),
  projects: z.record(z.string(), z.object({ description: text, created: text })),
});

export function isProjectSlug(name: string): boolean {
  return PROJECT_SLUG.test(name);
}

/** A missing file is an empty registry. `name` is for the error. */
export function parseRegistry(source: string | undefined, name: string): Registration[] {
  if (source === undefined) return [];
  if (source.trim() === "") {
    const hint = "Restore it from a backup, or delete it and add the projects again.";
    throw new MemnyxError("bad-config", `${name} is empty, which is not valid JSON.`, hint);
  }
  const subject = { code: "bad-config", name, hint: HINT } as const;
  const { projects } = validate(schema, parseJson(source, subject), subject);
  return Object.entries(projects).map(([slug, { description, created }]) => {
    if (isProjectSlug(slug)) return { slug, description: description ?? "", created: created ?? null };
    throw new MemnyxError("bad-config", `${name}: "${shorten(slug, 60)}" is not a project's slug.`, HINT);
  });
}
