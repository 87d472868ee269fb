import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Place } from "../../scripts/release/place.js";
import { restoreStored } from "../../scripts/release/stored.js";
import { CLI, PROJECT, Sandbox } from "../support/sandbox.js";

const FIXTURES = join(PROJECT, "test/fixtures/releases");

/** Every release that `npm run release:fixture` has recorded. */
export const RELEASES = readdirSync(FIXTURES).map((commit) => ({
  commit,
  file: (name) => join(FIXTURES, commit, name),
  recorded: (name) => JSON.parse(readFileSync(join(FIXTURES, commit, `${name}.json`), "utf8")),
}));

/** A sandbox as the release script's readers take it, so that both builds are read by the same code. */
export function placeIn(sandbox = new Sandbox(), name = ".") {
  return new Place({ root: sandbox.root, variables: sandbox.variables, cli: CLI }, name);
}

/** A sandbox with all that the release stored. */
export function restore(release) {
  const sandbox = new Sandbox();
  restoreStored(release.file("stored"), placeIn(sandbox));
  return sandbox;
}
