import * as z from "zod/mini";
import type { Env } from "../env.js";
import type { OptionSpec } from "../options/schema.js";

export interface Tool {
  description: string;
  /** `adds` only ever adds to memory, and `edits` may change what people wrote. */
  effect: "reads" | "adds" | "edits";
  input: z.core.$ZodShape;
  run(env: Env, input: object): Promise<ToolResult>;
  /** For a result that a model reads better as prose than as data. */
  prose?(result: ToolResult): string;
}

/** What the command of the same name prints with `--json`. */
interface ToolResult {
  warnings: readonly string[];
}

const SCHEMAS = {
  text: z.string(),
  list: z.array(z.string()),
  count: z.int().check(z.positive()),
  switch: z.boolean(),
};

/** A tool's input, from its operation's options. `schemas` replace those that the options' types would give. */
export function inputFor(
  options: Record<string, OptionSpec>,
  schemas: Record<string, z.ZodMiniType> = {},
): z.core.$ZodShape {
  const fields = Object.entries(options).map(([name, { type, choices, argument, help }]) => {
    const schema = schemas[name] ?? (choices ? z.enum(choices) : SCHEMAS[type]);
    return [name, (argument?.startsWith("<") ? schema : z.optional(schema)).check(z.describe(help))];
  });
  return Object.fromEntries(fields);
}
