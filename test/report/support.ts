import { readFileSync } from "node:fs";
import { playReportStory } from "../../scripts/report-story.js";
import { report } from "../../src/index.js";
import { CLI, Sandbox } from "../support/sandbox.js";

/** Lets a shell run `git memnyx` and `memnyx`. */
export function withCommands(sandbox) {
  for (const name of ["git-memnyx", "memnyx"]) sandbox.program(name, `exec node '${CLI}' "$@"`);
  return sandbox;
}

export async function story(sandbox = new Sandbox()) {
  const { ids } = await playReportStory(sandbox.root, withCommands(sandbox).variables);
  return { sandbox, work: sandbox.folder("shop"), ids };
}

/** Writes a report, and reads back what its page is given. */
export async function written(folder, options = {}, env = folder.env) {
  const result = await report(env, options);
  const html = readFileSync(result.path, "utf8");
  const data = JSON.parse(/id="report-data">(.*?)<\/script>/s.exec(html)[1]);
  const entries = data.scopes.flatMap((scope) => scope.entries);
  const entry = (id) => entries.find((one) => one.id === id);
  return { ...result, html, data, scope: data.scopes[0], all: entries, entry };
}
