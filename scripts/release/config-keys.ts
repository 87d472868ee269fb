import { parse } from "yaml";

const COMMENTED_OUT_KEY = /^( *)# ( *[a-z]\w*:(?: \S+)?)$/gm;
const CHOICES_THEN_KEY = /((?:^# {3}\S+ {2}.*\n)+)(\w+):/gm;

/** Every key of `.memnyxrc.example`, by its dotted path, with the values that the example gives for it. */
export function readConfigKeys(example: string): Record<string, unknown[]> {
  // No test may name a host that exists.
  const text = example.replace(COMMENTED_OUT_KEY, "$1$2").replaceAll("example.com", "example.invalid");
  const keys = Object.fromEntries(leavesOf(parse(text), []));
  for (const [, choices = "", key = ""] of text.matchAll(CHOICES_THEN_KEY)) {
    keys[key] = [...choices.matchAll(/^# +(\S+)/gm)].map(([, choice]) => choice);
  }
  return keys;
}

function leavesOf(value: unknown, path: string[]): [string, unknown[]][] {
  const inside = typeof value === "object" && value !== null && !Array.isArray(value) ? Object.entries(value) : [];
  if (inside.length === 0) return [[path.join("."), [value]]];
  return inside.flatMap(([key, item]) => leavesOf(item, [...path, key]));
}
