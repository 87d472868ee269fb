import { readFileSync } from "node:fs";
import { join } from "node:path";
import { codeFile } from "../src/freshness/code/code.js";
import { writeMark } from "../src/freshness/following/marks.js";
import { parseCode } from "../src/freshness/syntax/parse.js";
import type { Entry } from "../src/model/entry/entry.js";
import type { Bench, Trial } from "./harness.js";
import { buildRemote, cloneOf, type Size, sentence, sourceFile } from "./history.js";

const CITED_FILES = 1_000;
const CHANGED_FILES = 50;
const FUNCTIONS_IN_FILE = 10;

const citedFile = (number: number) => sourceFile(number % CITED_FILES).replace("src/", "lib/");
const functionName = (file: number, index: number) => `step${file}x${index}`;

function codeOf(file: number): string {
  const functions = Array.from({ length: FUNCTIONS_IN_FILE }, (_, index) => [
    `export function ${functionName(file, index)}(items: readonly number[], limit = ${index}): number {`,
    "  const kept = items.filter((item) => item > limit);",
    `  if (kept.length === 0) throw new Error("Nothing is over the limit");`,
    `  return kept.reduce((sum, item) => sum + item, ${file});`,
    "}\n",
  ]);
  return functions.flat().join("\n");
}

/** Every second entry cites a function, and a branch changes every function in 50 files. */
export async function benchCitations(bench: Bench, size: Size): Promise<void> {
  const code = new Map(Array.from({ length: CITED_FILES }, (_, file) => [citedFile(file), codeOf(file)]));
  const citations: Partial<Entry>[] = [];

  for (const [file, [path, text]] of [...code].entries()) {
    const whole = writeMark(path, { fingerprint: codeFile(path, Buffer.from(text))?.blob ?? "" });
    for (const [index, { name, fingerprint }] of (await parseCode(path, text)).definitions.entries()) {
      const ref = `${path}#${name}`;
      citations[index * CITED_FILES + file] = { evidence: [ref], baseline: [whole, writeMark(ref, { fingerprint })] };
    }
  }
  const name = `${size.name}-citations`;
  const cite = (number: number) => (number % 2 === 0 ? citations[number / 2] : undefined);
  // The length of the history matters to no row here.
  const remote = buildRemote(bench, { ...size, name, commits: size.sessions }, { code, cite });
  const clone = cloneOf(bench, remote, name);
  bench.git(clone, "switch", "-q", "-c", "change");
  for (let file = 0; file < CHANGED_FILES; file++) {
    const path = join(clone, citedFile(file));
    bench.write(path, readFileSync(path, "utf8").replaceAll("item > limit", "item >= limit"));
  }
  bench.git(clone, "commit", "-q", "-am", "Change 50 files");
  bench.run(bench.memnyx(clone, "finalize", "--outcome", "Changed"));

  const row = (title: string, target: number, expect: RegExp, ...args: string[]) =>
    bench.compare(`${title} / node -e 0`, { ...bench.memnyx(clone, ...args), expect }, bench.bareNode, target);
  row("brief, cited code changed", 6, /possibly stale: \S+ has changed/, "brief");
  row("recall WORDS, cited code changed", 6, /Evidence: lib/, "recall", "webhook retry timeout");
  row("recall --diff, cited code changed", 6, /has changed/, "recall", "--diff");
  row("check, cited code changed", 12, /cited-code-changed/, "check");
  const inCi = cloneOf(bench, clone, `${name}-ci`, { plain: true });
  const withoutCache = { ...bench.memnyx(inCi, "check", "--base", "origin/main"), expect: /cited-code-changed/ };
  bench.compare("  the same in a new clone, as in CI / node -e 0", withoutCache, bench.bareNode, 12, 5);

  let recorded = 0;
  function remembering(evidence: () => string[]): Trial {
    const trial: Trial = {
      ...bench.memnyx(clone),
      expect: /^Recorded/,
      prepare: () =>
        Object.assign(
          trial,
          bench.memnyx(clone, "remember", sentence(`new ${recorded++}`).replace(/ in `.*/, ""), ...evidence()),
        ),
    };
    return trial;
  }
  bench.compare(
    "remember / node -e 0",
    remembering(() => []),
    bench.bareNode,
    4,
  );
  const inAnotherFile = () => ["--evidence", `${citedFile(recorded + 100)}#${functionName(recorded + 100, 1)}`];
  bench.compare("remember with a citation / node -e 0", remembering(inAnotherFile), bench.bareNode, 6);
}
