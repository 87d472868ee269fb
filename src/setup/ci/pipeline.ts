import { plainText } from "../../markdown/lines.js";
import { shortHash } from "../../text/hash.js";
import { template } from "../plan/templates.js";
import type { InstallSource } from "./source.js";

const HEADER = "# Written by `memnyx init --ci`, which keeps it up to date until you edit it. Checksum:";

/** Fills a template of `templates/ci`. `words` replace placeholders inside a line. */
export function renderPipeline(name: string, source: InstallSource, words: Record<string, string>): string {
  const ownCommit = "from=$(git rev-parse HEAD)";
  const install = ["tools=$(mktemp -d)", ...source.install];
  const fallback = [
    "# The base's memnyx runs, and none of the branch's code. Only the branch that brings memnyx in runs its own.",
    `${source.probe} 2>/dev/null || ${ownCommit}`,
  ];
  const blocks: Record<string, string[]> = {
    INSTALL: source.probe ? [ownCommit, ...install] : install,
    INSTALL_FROM_BASE: source.probe ? [`from=${words.BASE}`, ...fallback, ...install] : install,
    FOLD: template("ci/fold.sh").trimEnd().split("\n"),
  };
  const filled = template(`ci/${name}.yml`).replaceAll(/( *)@@(\w+)@@/g, (_, indent: string, key: string) =>
    (blocks[key] ?? [words[key]]).map((line) => indent + line).join("\n"),
  );
  // A formatter that changed quotes or indentation would spoil the checksum, and so end the updates.
  const body = filled.replaceAll(/^(?=\S+:\n)/gm, "# prettier-ignore\n");
  return `${HEADER} ${shortHash(body)}\n${body}`;
}

/** Whether a pipeline is as some version of `init` wrote it, on this clone or another. */
export function isUnedited(text: string): boolean {
  const [first, ...rest] = plainText(text).split("\n");
  return first === `${HEADER} ${shortHash(rest.join("\n"))}`;
}
