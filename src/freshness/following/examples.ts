import type { Code } from "../code/code.js";
import type { CitedPath } from "./follow.js";

const SEVERAL = 3;

/**
 * A record has no field for evidence, and often names files only to show a convention. Two kinds of missing path are
 * taken for that: a bare name that the repository has never had, as in "each package has an `entity.go`", and any
 * path of a record that names several, most of which the repository has never had.
 */
export function withoutExamples({ trail }: Code, paths: readonly CitedPath[]): CitedPath[] {
  const nameOf = ({ ref }: CitedPath) => ref.replace(/\/$/, "");
  const isMost = ({ length }: readonly CitedPath[]) => length >= SEVERAL && length > paths.length / 2;
  const missing = paths.filter(({ state }) => state === "gone");
  // To ask costs a walk through all of history.
  const asked = isMost(missing) ? missing : missing.filter((path) => !nameOf(path).includes("/"));
  const unknown = trail.neverHad(asked.map(nameOf));
  const madeUp = asked.filter((path) => unknown.includes(nameOf(path)));
  const examples = isMost(madeUp) ? missing : madeUp.filter((path) => !nameOf(path).includes("/"));
  return paths.filter((path) => !examples.includes(path));
}
