import { rmSync } from "node:fs";
import { join } from "node:path";
import { layoutIn } from "../src/model/layout.js";
import { planFold } from "../src/model/shared/fold-plan.js";
import type { Bench, Trial } from "./harness.js";
import { LARGE, landedSession, type Size, sentence } from "./history.js";

const TARGET_RATIO = 8;
const SESSIONS_EACH = 100;
const WORKSTREAMS = ["auth", "billing", "search", "deploy"];
const SLOW_RUNS = 3;
const ITEM = ["--workstream", "auth", "--item", "task 3"];
const ON_ITEM = /^Opened[\s\S]*Item: Finish auth task 3[\s\S]*Last session: 20/;

/** `start` against a bare Node start, with 5,000 closed sessions (small: 500) laid out in three ways. */
export function benchWorkspace(bench: Bench, size: Size): void {
  const projects = size === LARGE ? 50 : 5;
  console.log(`  a workspace of ${projects} projects, ${projects * SESSIONS_EACH} closed sessions`);
  benchFolders(bench, makeWorkspace(bench, `folders-${size.name}`, projects, writeFolder));

  const clones = makeWorkspace(bench, `clones-${size.name}`, projects, writeClone);
  const inClone = join(clones, "projects/project-0");
  const reopened: Trial = {
    ...startIn(bench, inClone, ON_ITEM, ...ITEM),
    prepare() {
      bench.git(inClone, "clean", "-qfd");
      rmSync(join(inClone, ".git/memnyx/journal"), { recursive: true, force: true });
    },
  };
  bench.compare("start on an item, all projects opted in / node -e 0", reopened, bench.bareNode, TARGET_RATIO);
  const atTop = startIn(bench, clones, /^Opened[\s\S]*Last session: 2025/);
  bench.compare("start at the top, all projects opted in / node -e 0", atTop, bench.bareNode, TARGET_RATIO);

  const single = makeWorkspace(bench, `single-${size.name}`, 1, (...args) =>
    writeFolder(...args, projects * SESSIONS_EACH),
  );
  const crowded = startIn(bench, join(single, "projects/project-0"), ON_ITEM, ...ITEM);
  bench.compare("start on an item, all sessions in one folder / node -e 0", crowded, bench.bareNode, TARGET_RATIO);
}

function makeWorkspace(bench: Bench, name: string, size: number, write: typeof writeClone): string {
  const top = join(bench.root, `workspace-${name}`);
  const slugs = Array.from({ length: size }, (_, number) => `project-${number}`);
  const projects = Object.fromEntries(
    slugs.map((slug) => [slug, { description: sentence(slug), created: "2026-01-01T09:00:00+00:00" }]),
  );
  bench.write(join(top, ".claude/projects-index.json"), JSON.stringify({ schemaVersion: "1.0", projects }));
  bench.run(bench.memnyx(top, "workspace", "init"));
  for (const slug of slugs) write(bench, join(top, "projects", slug), slug);
  return top;
}

/** Each run opens a new session, as the first run does. */
function startIn(bench: Bench, cwd: string, expect: RegExp, ...args: string[]): Trial {
  return {
    ...bench.memnyx(cwd, "start", "Retry the webhook after a timeout", ...args),
    prepare: () => rmSync(join(cwd, "sessions/active"), { recursive: true, force: true }),
    expect,
  };
}

function benchFolders(bench: Bench, top: string): void {
  const whole = /^Opened[\s\S]*Last session on this workstream[\s\S]*Active sessions elsewhere/;
  const onItem = startIn(bench, join(top, "projects/project-0"), whole, ...ITEM);
  bench.compare("start on an item, in a project / node -e 0", onItem, bench.bareNode, TARGET_RATIO);
  const atTop = startIn(bench, top, /^Opened[\s\S]*Last session: 2026/);
  bench.compare("start at the top / node -e 0", atTop, bench.bareNode, TARGET_RATIO);
  const cold = () => {
    onItem.prepare?.();
    rmSync(join(top, ".claude/memnyx/project-project-0"), { recursive: true, force: true });
  };
  bench.compare(
    "start on an item with no cache / node -e 0",
    { ...onItem, prepare: cold },
    bench.bareNode,
    undefined,
    SLOW_RUNS,
  );
  const spanning: [string[], RegExp][] = [
    [["status"], /project-4/],
    [["recall", "webhook retry"], /project-\d/],
  ];
  for (const [args, expect] of spanning) {
    bench.compare(
      `${args[0]} at the top / node -e 0`,
      { ...bench.memnyx(top, ...args), expect },
      bench.bareNode,
      undefined,
      SLOW_RUNS,
    );
  }
}

/** In the forms that a workspace's other tools write, with one active marker. */
function writeFolder(bench: Bench, root: string, slug: string, closed = SESSIONS_EACH): void {
  const items = (label: string, prefix: string, total: number) =>
    Array.from({ length: total }, (_, number) => `- ${prefix}${sentence(`${slug} ${label} ${number}`)}\n`).join("");
  bench.write(
    join(root, ".claude/memory/lessons-learned.md"),
    `## Conventions\n\n${items("lesson", "**[2026-01-01]** ", 20)}`,
  );
  writeWorkstreams(bench, root);
  for (let number = 0; number <= closed; number++) {
    const time = new Date(Date.UTC(2026, 0, 1 + number, 9)).toISOString();
    const workstream = WORKSTREAMS[number % WORKSTREAMS.length];
    const id = `${time.slice(0, 10)}-${workstream}-090000-${slug.replace(/\D/g, "").padStart(6, "a")}`;
    const marker = `---\nproject_slug: ${slug}\nworkstream_slug: ${workstream}\nstarted_at: ${time}\nsession_id: ${id}\n---\n`;
    const sections = ["Accomplished", "Key Decisions", "Problems & Resolutions"].map(
      (title) => `\n## ${title}\n\n${items(`${id} ${title}`, "", 1)}`,
    );
    if (number === closed) bench.write(join(root, `sessions/active/${id}.md`), marker);
    else bench.write(join(root, `sessions/${id}.md`), `${marker}# Session\n${sections.join("")}`);
  }
}

/** A repository that has opted in, with its sessions landed and folded. */
function writeClone(bench: Bench, root: string, slug: string): void {
  const layout = layoutIn("docs/agent-sessions");
  const first = Number(slug.replace(/\D/g, ""));
  const sessions = Array.from({ length: SESSIONS_EACH }, (_, number) => landedSession(first + number));
  const folded = planFold({ layout, sessions, read: () => undefined, list: () => [], forgotten: new Set() }).files;
  for (const { path, text } of sessions) bench.write(join(root, path), text);
  for (const [path, text] of folded) bench.write(join(root, path), text);
  writeWorkstreams(bench, join(root, layout.dir));
  bench.git(root, "init", "-q");
  bench.git(root, "add", ".");
  bench.git(root, "commit", "-qm", "Land the sessions");
}

function writeWorkstreams(bench: Bench, root: string): void {
  for (const name of WORKSTREAMS) {
    const tasks = Array.from({ length: 8 }, (_, number) => `- [ ] Finish ${name} task ${number}\n`).join("");
    bench.write(join(root, `workstreams/${name}.md`), `# Workstream: ${name}\n\n## Open Items\n\n${tasks}`);
  }
}
