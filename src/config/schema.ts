import * as z from "zod/mini";
import { DEFAULT_DIR } from "../model/layout.js";
import { validate } from "../model/validate.js";
import type { Config } from "./config.js";

const text = z.string().check(z.minLength(1));
const texts = z._default(z.array(text), []);
const flag = (fallback: boolean) => z._default(z.boolean(), fallback);
const amount = (fallback: number) => z._default(z.number().check(z.positive()), fallback);
const choice = <const T extends readonly [string, ...string[]]>(values: T) => z._default(z.enum(values), values[0]);

const folder = z.pipe(
  z.pipe(
    z.string(),
    z.transform((path) =>
      path
        .replaceAll("\\", "/")
        .replace(/^\.\//, "")
        .replace(/(?<!\/)\/+$/, ""),
    ),
  ),
  z
    .string()
    .check(
      z.refine(
        (path) => !/^[A-Za-z]:|\p{Cc}/u.test(path) && path.split("/").every((part) => !/^(\.{0,2}|\.git)$/i.test(part)),
        "must be a folder inside the work tree, such as docs/agent-sessions",
      ),
    ),
);

const schema = z.strictObject({
  dir: z._default(folder, DEFAULT_DIR),
  defaultBranch: z.optional(text),
  fold: choice(["auto", "finalize", "merge"]),
  prePush: choice(["rescue", "warn", "strict"]),
  commit: z.optional(z.strictObject({ signOff: z.optional(z.boolean()) })),
  gh: z.prefault(z.strictObject({ enabled: flag(true), timeoutSeconds: amount(3) }), {}),
  merge: z.prefault(
    z.strictObject({
      files: texts,
      sections: z._default(z.record(text, z.enum(["replace", "merge-list", "preserve"])), {}),
    }),
    {},
  ),
  secrets: z.prefault(z.strictObject({ allow: texts }), {}),
  notes: z.prefault(z.strictObject({ push: flag(false), timeoutSeconds: amount(10) }), {}),
  check: z.prefault(
    z.strictObject({ require: flag(false), skipLabel: z._default(text, "no-memory"), ignorePaths: texts, bots: texts }),
    {},
  ),
  brief: z.prefault(z.strictObject({ budget: amount(8000), preflightSeconds: amount(120) }), {}),
  reminders: z.prefault(
    z.strictObject({
      prompt: flag(true),
      file: flag(true),
      failure: flag(true),
      subagent: flag(true),
      stop: flag(true),
    }),
    {},
  ),
  sources: z.prefault(
    z.strictObject({
      discover: flag(true),
      paths: texts,
      exclude: texts,
      hosted: z.optional(
        z.strictObject({ url: text, tokenVariable: z._default(text, "MEMNYX_KB_TOKEN"), timeoutSeconds: amount(3) }),
      ),
    }),
    {},
  ),
  reconcile: z.prefault(z.strictObject({ archiveDir: z._default(folder, "batch_logs/project_memory_archive") }), {}),
  audit: z.prefault(z.strictObject({ idleDays: amount(14) }), {}),
});

export function validateConfig(value: unknown, file: string): Config {
  // YAML reads a key whose lines are all commented out as null.
  const given =
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).filter(([key, item]) => item !== null && key !== "$schema"))
      : (value ?? {});
  const hint = "Correct it. The .memnyxrc.example that comes with memnyx explains every key.";
  return validate(schema, given, { code: "bad-config", name: file, hint });
}
