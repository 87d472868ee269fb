import { cpus } from "node:os";
import { benchAgents } from "./agents.js";
import { benchCheck } from "./check.js";
import { benchCitations } from "./citations.js";
import { benchFolding, benchLongSession } from "./folding.js";
import { Bench } from "./harness.js";
import { buildRemote, HUGE, LARGE, SMALL } from "./history.js";
import { benchHooks } from "./hooks.js";
import { benchMerge } from "./merge.js";
import { benchReading } from "./reading.js";
import { benchReport } from "./report.js";
import { benchWorkspace } from "./workspace.js";

// `npm run bench -- hooks large` runs only the suites and sizes that it names.

const ON_A_HISTORY = {
  hooks: benchHooks,
  agents: benchAgents,
  reading: benchReading,
  folding: benchFolding,
  report: benchReport,
  check: benchCheck,
  workspace: benchWorkspace,
};
/** The suites whose time depends on the size of memory. */
const AT_HUGE = ["reading", "folding", "report"];
const words = process.argv.slice(2);
const chosen = (names: string[]) =>
  names.some((name) => words.includes(name)) ? names.filter((name) => words.includes(name)) : names;
const suites = chosen([...Object.keys(ON_A_HISTORY), "citations", "merge"]);
const sizes = chosen([SMALL.name, LARGE.name, HUGE.name]);

const bench = new Bench();
console.log(`Node ${process.version}, ${bench.git(bench.root, "version")}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const size of [SMALL, LARGE, HUGE].filter(({ name }) => sizes.includes(name))) {
  const onAHistory = Object.entries(ON_A_HISTORY).filter(
    ([name]) => suites.includes(name) && (size !== HUGE || AT_HUGE.includes(name)),
  );
  if (onAHistory.length === 0) continue;
  console.log(`\n${size.commits} commits, ${size.sessions} landed sessions, ${size.sessions * 5} entries`);
  const remote = buildRemote(bench, size);
  for (const [, suite] of onAHistory) suite(bench, size, remote);
}
if (suites.includes("folding")) {
  console.log("\nOne long session");
  benchLongSession(bench);
}
if (suites.includes("citations")) {
  console.log(`\n${LARGE.sessions * 5} entries, of which half cite a function`);
  await benchCitations(bench, LARGE);
}
if (suites.includes("merge")) {
  console.log("\nmerge-file");
  benchMerge(bench);
}
