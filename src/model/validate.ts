import type * as z from "zod/mini";
import { type ErrorCode, errorAt } from "../errors.js";

export interface InputOrigin {
  code: ErrorCode;
  /** The file or input that the value came from. */
  name: string;
  hint: string;
}

/** Parses with a schema, or throws an error that names the file and the key. */
export function validate<T>(schema: z.ZodMiniType<T>, value: unknown, subject: InputOrigin): T {
  const result = schema.safeParse(value, { reportInput: true, error: () => "is not valid" });
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 3).map(describe).join("; ");
  throw errorAt(subject.code, { source: subject.name, problem: `${problems}.` }, subject.hint);
}

function describe(issue: z.core.$ZodIssue): string {
  const key = (...more: string[]) => `\`${[...issue.path.map(String), ...more].join(".")}\``;
  const subject = issue.path.length > 0 ? key() : "the top level";
  switch (issue.code) {
    case "unrecognized_keys":
      return `${issue.keys.map((name) => key(name)).join(", ")} is not a known key`;
    case "invalid_value":
      return `${subject} must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.join(", ")}`;
    case "invalid_type":
      if (issue.input === undefined) return `${subject} is missing`;
      return `${subject} must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
    case "too_small":
      if (issue.origin !== "number") return `${subject} must not be empty`;
      return `${subject} must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    default:
      return `${subject} ${issue.message}`;
  }
}

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  object: "a set of keys",
  record: "a set of keys",
  string: "text",
  boolean: "true or false",
  int: "a whole number",
};
