import type { Place } from "./place.js";

/** The types that were seen at each path, such as `{"entries[].why": "null|string"}`. */
export type Shape = Record<string, string>;

/** One step of a tour of the commands. It is data, so that a later build can be taken on the very same tour. */
export interface Step {
  place: string;
  /** Files to write first. */
  files?: Record<string, string>;
  /** A git command to run first. */
  git?: string[];
  args: string[];
}

export interface Answer {
  exitCode: number | null;
  shape: Shape;
}

export function takeStep(top: Place, { place: name, files = {}, git, args }: Step): Answer {
  const place = top.folder(name);
  place.write(files);
  if (git) place.git(...git);
  const { status, stdout, stderr } = place.run(process.execPath, [top.site.cli, "--json", ...args]);
  if (!stdout.startsWith("{")) throw new Error(`memnyx ${args.join(" ")} printed no JSON:\n${stdout}${stderr}`);
  return { exitCode: status, shape: shapeOf(JSON.parse(stdout)) };
}

function shapeOf(json: object): Shape {
  const types = new Map<string, Set<string>>();
  const visit = (value: unknown, path: string): void => {
    const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    types.set(path, (types.get(path) ?? new Set<string>()).add(type));
    if (Array.isArray(value)) for (const item of value) visit(item, `${path}[]`);
    else if (type === "object")
      for (const [key, item] of Object.entries(value as object)) visit(item, `${path}.${key}`);
  };
  for (const [key, value] of Object.entries(json)) visit(value, key);
  return Object.fromEntries([...types].map(([path, seen]) => [path, [...seen].sort().join("|")]));
}
