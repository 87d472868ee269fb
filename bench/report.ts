import type { Bench } from "./harness.js";
import { cloneOf, type Size } from "./history.js";

const RUNS = 3;

/** The page is written now and then, by a person, so it has no target but that for memory. */
export function benchReport(bench: Bench, size: Size, remote: string): void {
  const clone = cloneOf(bench, remote, `${size.name}-report`);
  const report = { ...bench.memnyx(clone, "report"), expect: new RegExp(`^Wrote ${size.sessions * 5} entries`) };
  bench.compare("report / node -e 0", report, bench.bareNode, undefined, RUNS);
}
