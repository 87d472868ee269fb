import { isOwnId } from "../../search/catalog/mentions.js";
import type { Trigger } from "./triggers.js";
import type { Watched } from "./watched.js";

// The part of the index that hooks/agent-tool.awk reads. It may say yes too often, which only starts Node, but never no.

const MOST_WILDCARDS = 8;

export interface ShellFacts {
  triggers: readonly Trigger[];
  series: readonly string[];
  watched: readonly Watched[];
  /** The worktrees inside this one, from its top. */
  nested: readonly string[];
}

export function valuesOf(triggers: readonly Trigger[], kind: string): string[] {
  return triggers.flatMap((trigger) => (trigger.startsWith(`${kind}:`) ? trigger.slice(kind.length + 1) : []));
}

/** Paths and ids are many, so each kind is one line, which awk searches far sooner than it would read them one by one. */
export function shellLines({ triggers, series, watched, nested }: ShellFacts): string[] {
  return [
    ...watched.map((line) => `watch\t${line}`),
    ...nested.map((path) => `nested\t${path}`),
    `paths\t${valuesOf(triggers, "path").join("\t")}\t`,
    `ids\t${valuesOf(triggers, "id").filter(isOwnId).join("\t")}\t`,
    ...valuesOf(triggers, "name").map((name) => `name\t${name}`),
    ...series.map((name) => `series\t${name}`),
    ...valuesOf(triggers, "glob").map((glob) => `glob\t${glob}\t${patternOfGlob(glob)}`),
    ...valuesOf(triggers, "when").map((text) => `when\t${text}\t${text.match(/[a-z\d]+/g)?.join(" ") ?? ""}`),
    "end",
  ];
}

/** An extended regular expression that matches at least what the glob does. */
export function patternOfGlob(glob: string): string {
  const literal = (text: string) => text.replaceAll(".", "[.]");
  const plain = /^[\w./ @-]*$/;
  const parts = glob.replace(/^(\.\/)+/, "").match(/\*\*\/|\/\*\*$|\*+|\{[^{}]*\}|[\w. @-]+|./gs) ?? [];
  const pieces = parts.map((part) => {
    if (part === "**/") return "(.*/)?";
    if (part === "*") return "[^/]*";
    if (plain.test(part)) return literal(part);
    const choices = /^\{(.*,.*)\}$/.exec(part)?.[1]?.split(",");
    const isSimple = choices?.every((choice) => choice !== "" && plain.test(choice));
    return choices && isSimple
      ? `(${choices.map(literal).join("|")})`
      : part.includes("*") || part.length > 1
        ? ".*"
        : undefined;
  });
  // From a class, an escape or a brace that is nested, anything may follow.
  const understood = pieces.includes(undefined) ? [...pieces.slice(0, pieces.indexOf(undefined)), ".*"] : pieces;
  const isCostly = understood.filter((piece) => piece?.includes("*")).length > MOST_WILDCARDS;
  return isCostly ? ".*" : `^${understood.join("")}$`;
}
