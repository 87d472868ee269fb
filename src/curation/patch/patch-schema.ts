import * as z from "zod/mini";
import { MAX_ENTRY_CHARACTERS } from "../../model/entry/entry.js";
import { validate } from "../../model/validate.js";
import { ITEM_KINDS, type Patch, type PreparedItem, type PreparedPatch, tidyItem } from "../document/patch.js";

// Apart from the types, which the package publishes: zod is bundled, so its own types are not there for a user.

const text = z.string().check(
  z.refine((value) => value.trim() !== "", "must not be empty"),
  z.refine((value) => value.length <= MAX_ENTRY_CHARACTERS, `must be at most ${MAX_ENTRY_CHARACTERS} characters`),
);

const itemText = text.check(
  z.refine((value) => value.trim() === "" || tidyItem({ text: value }).text !== "", "must have words after its bullet"),
);

function optional<Schema extends z.ZodMiniType>(schema: Schema, description: string) {
  return z.optional(schema).check(z.describe(description));
}

const itemSchema = z
  .strictObject({
    text: itemText,
    kind: optional(z.enum(ITEM_KINDS), "Chooses the file and the section. Default: followup."),
    section: optional(text, "The heading to put it under, in place of the one that its kind chooses."),
    match: optional(text, "The present wording of the item that this one replaces."),
    done: optional(z.boolean(), "Ticks the item, or unticks it."),
    remove: optional(z.boolean(), "Takes the item out."),
    why: optional(text, "The reason."),
    evidence: optional(z.array(text), "Paths, commits or links that bear it out."),
    private: optional(z.boolean(), "For the local memory file only, never the repository."),
    keep: optional(z.boolean(), "Write it even if a gate flags it."),
  })
  .check(
    z.refine((item) => !(item.remove && item.done !== undefined), {
      path: ["remove"],
      error: "cannot be given together with `done`",
    }),
  );

/** What an agent hands to `reconcile`. Every key is optional, and what it does not name stays as it is. */
export const patchSchema = z.strictObject({
  status: optional(z.array(itemText), "The new Status, one statement each. The date and the git state are added."),
  items: optional(z.array(itemSchema), "List items to add, update, tick or remove."),
  sections: optional(
    z.array(z.strictObject({ heading: text, body: text })),
    "Sections whose body is replaced with this Markdown. Subsections stay.",
  ),
  goal: optional(text, "The new goal. Give it only when the user has asked for the change."),
  identity: optional(z.record(text, text), "Project Identity fields by name, such as Status or Lead."),
  description: optional(text, "The one-line description in the front matter."),
});

export function parsePatch(value: unknown): PreparedPatch {
  const hint = "Correct the patch. docs/reconcile.md in the memnyx package gives its schema. Nothing was written.";
  const {
    status = [],
    items = [],
    ...rest
  } = validate<Patch>(patchSchema, value, { code: "usage", name: "The patch", hint });
  const statements = status.map((statement): PreparedItem => ({ text: statement, kind: "status" }));
  return { ...rest, items: [...statements, ...items].map(tidyItem) };
}
