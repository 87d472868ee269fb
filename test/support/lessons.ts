import { DIR, setUp, Team } from "./team.js";

// A project whose memory has one entry for each occasion of a reminder, among too many for a brief to show.
// The real agents work in it, and their recorded payloads are played back in it.

export const LESSONS = {
  always: "Releases are cut on Tuesdays only",
  prompt: "Signing keys rotate with an overlap of one day",
  file: "The proxy drops any upload over 25 MB",
  rule: "Every migration needs a way back",
  failure: "The fixture server needs its marker file",
};
export const PROMPT = "Rotate the signing keys";
export const CITED_FILE = "src/upload.js";
export const REQUEST = "before you stop, consider";

let serial = 0;

/** A line of MEMORY.md, as fold writes it. */
export function memoryLine(text, { kind = "pitfall", at = "2026-01-01T00:00:00Z", more = "" } = {}) {
  const id = `e${(++serial).toString(16).padStart(9, "0")}`;
  return `- ${text} <!-- memnyx id=${id} kind=${kind} at=${at} ${more} -->`;
}

/** Newer than the lessons, and long enough to fill a brief's share for pitfalls. */
function fillers() {
  const at = new Date().toISOString().replace(/\.\d+/, "");
  const text = (number) => `Widget ${number} ${"redraws itself whenever its colour is set, ".repeat(3)}so set it once`;
  return Array.from({ length: 40 }, (_, number) => memoryLine(text(number), { at }));
}

/** A team whose clone has these agents wired in, on a work branch. `more` are further files for the default branch. */
export function teamWithLessons(agents, more = {}) {
  const team = new Team();
  const { work } = team;
  const lines = [
    memoryLine(LESSONS.always, { kind: "decision", more: "decay=permanent" }),
    memoryLine(LESSONS.prompt),
    memoryLine(`${LESSONS.file}, see \`${CITED_FILE}\``),
    memoryLine(LESSONS.failure, { more: "when=connect%20ECONNREFUSED" }),
    ...fillers(),
  ];
  const files = {
    [`${DIR}/MEMORY.md`]: `# Memory\n\n## Pitfalls\n\n${lines.join("\n")}\n`,
    ".kiro/steering/migrations.md": `---\ninclusion: fileMatch\nfileMatchPattern: "db/**/*.sql"\n---\n\n# ${LESSONS.rule}\n\nWrite the down step first.\n`,
    [CITED_FILE]: "old\n",
    "src/plain.js": "plain\n",
    "db/001.sql": "select 1;\n",
    "check.sh": 'test -f marker || { echo "Error: connect ECONNREFUSED" >&2; exit 3; }\n',
    ...more,
  };
  for (const [name, text] of Object.entries(files)) work.write(name, text);
  setUp(work, "--agents", agents.join(","));
  work.commitAll("Wire the agents in");
  work.run("git", ["push", "-q"], { variables: { MEMNYX: "0" } });
  work.git("switch", "-qc", "work");
  return team;
}

export function timesIn(text, part) {
  return text.split(part).length - 1;
}
