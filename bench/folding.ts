import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../src/text/hash.js";
import { type Bench, printRow, type Trial } from "./harness.js";
import { cloneOf, HUGE, landedSession, type Size, sentence, sourceFile } from "./history.js";

const RUNS = 5;

/** `fold` after one more session has landed, and with nothing to do, in a clone that has never run memnyx. */
export function benchFolding(bench: Bench, size: Size, remote: string): void {
  const [ratio, megabytes] = size === HUGE ? [40, 500] : [12, 200];
  const clone = cloneOf(bench, remote, `folding-${size.name}`, { plain: true });
  const forget = () => rmSync(join(clone, ".git/memnyx"), { recursive: true, force: true });
  const fold = bench.memnyx(clone, "fold");
  const compare = (name: string, trial: Trial) =>
    bench.compare(`${name} / node -e 0`, trial, bench.bareNode, ratio, RUNS);
  const idle = compare("fold, nothing to fold", { ...fold, prepare: forget, expect: /^Nothing to fold/ });

  const { path, text } = landedSession(size.sessions, undefined, size);
  bench.write(join(clone, path), text);
  bench.git(clone, "add", path);
  bench.git(clone, "commit", "-qm", "Land one more session");
  const landed = bench.git(clone, "rev-parse", "HEAD");
  function prepare() {
    bench.git(clone, "reset", "-q", "--hard", landed);
    forget();
  }
  const one = compare("fold of one session, no cache", { ...fold, prepare, expect: /^Folded 1 session/ });
  const peakMb = Math.max(idle.peakMb ?? 0, one.peakMb ?? 0);
  if (peakMb > 0)
    printRow("peak memory of those", `${peakMb} MB`, `${peakMb <= megabytes ? "meets" : "MISSES"} ${megabytes} MB`);
}

/** Ten times the entries in a session may take fifteen times as long. */
export function benchLongSession(bench: Bench): void {
  const [long, short] = [withOpenSession(bench, 5_000), withOpenSession(bench, 500)];
  const remember = ["remember", sentence("one more"), "--kind", "decision"];
  for (const [args, expect] of [
    [["finalize"], /^Finalized/],
    [remember, /^Recorded/],
  ] as const) {
    const trial = ({ folder, prepare }: typeof long): Trial => ({ ...bench.memnyx(folder, ...args), prepare, expect });
    bench.compare(`${args[0]}, 5,000 entries / 500`, trial(long), trial(short), 15, 3);
  }
}

/** A session with that many entries, on a workstream. With no remote, `finalize` folds it too. `prepare` puts it back. */
function withOpenSession(bench: Bench, entries: number) {
  const folder = join(bench.root, `session-of-${entries}`);
  bench.write(join(folder, "docs/agent-sessions/README.md"), "# Agent sessions\n");
  for (let number = 0; number < 1_000; number++)
    bench.write(join(folder, sourceFile(number)), `export const version = ${number};\n`);
  bench.git(folder, "init", "-q");
  bench.git(folder, "add", ".");
  bench.git(folder, "commit", "-qm", "Start");
  bench.git(folder, "switch", "-qc", "work");
  bench.run(bench.memnyx(folder, "start", "Work for a long time", "--workstream", "long"));
  const remember = (text: string) =>
    JSON.parse(bench.run(bench.memnyx(folder, "remember", text, "--kind", "decision", "--json")));
  const file = join(folder, remember("The first").path);
  const items = Array.from({ length: entries - 2 }, (_, number) => {
    const [kind, checkbox] = number % 2 === 0 ? ["decision", ""] : ["followup", "[ ] "];
    const metadata = `id=${shortHash(`entry ${number}`, 10)} kind=${kind} at=2025-01-01T00:00:00+00:00`;
    return `- ${checkbox}${sentence(`entry ${number}`)} <!-- memnyx ${metadata} -->\n`;
  });
  bench.write(file, readFileSync(file, "utf8").replace("- The first", `${items.join("")}$&`));
  remember("The last");
  cpSync(folder, `${folder}-before`, { recursive: true });
  function prepare() {
    rmSync(folder, { recursive: true });
    cpSync(`${folder}-before`, folder, { recursive: true });
  }
  return { folder, prepare };
}
