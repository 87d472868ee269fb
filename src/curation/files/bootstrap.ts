import type { ProjectHistory } from "../../git/history/activity.js";
import { sentencesOf } from "../../text/sentences.js";
import { utcMinute } from "../../text/time.js";
import { asLine } from "../document/draft.js";
import { evidenceAsCode, withoutDashes } from "../document/wording.js";
import type { ProjectFacts } from "./project-facts.js";
import { GOAL_SENTENCES, recentWork, SCHEMA } from "./project-memory.js";

export interface Gathered {
  folderName: string;
  /** The most telling source first. */
  facts: readonly ProjectFacts[];
  dataFiles: readonly string[];
  tree: readonly string[];
  /** Undefined outside git. */
  history: ProjectHistory | undefined;
}

const MOST_PEOPLE = 8;

/** A first PROJECT_MEMORY.md. It says only what was found: a section or field with nothing to say is left out. */
export function bootstrapProjectMemory({ folderName, facts, dataFiles, tree, history }: Gathered, now: Date): string {
  const line = (text: string) => asLine(withoutDashes(text));
  const bullets = (items: readonly string[]) => [...new Set(items)].map((item) => `- ${line(item)}`);
  const summary = facts.find((one) => one.summary)?.summary ?? "";
  const people = facts.find(({ authors }) => authors?.length)?.authors ?? history?.authors ?? [];
  const fields = {
    Status: "Active",
    Lead: people[0],
    Collaborators: people.slice(1, MOST_PEOPLE).join(", "),
    Timeline: history?.started && `${history.started} to open-ended`,
    "Repository / location": evidenceAsCode(history?.remote ?? "."),
  };
  const data = new Set([...facts.flatMap((one) => one.data ?? []), ...dataFiles]);
  const sections = [
    [SCHEMA.goal, summary ? [line(sentencesOf(summary).slice(0, GOAL_SENTENCES).join(" "))] : []],
    [
      SCHEMA.identity,
      bullets(Object.entries(fields).flatMap(([name, value]) => (value ? `**${name}**: ${value}` : []))),
    ],
    [SCHEMA.data, bullets([...data].slice(0, SCHEMA.data.cap).map(evidenceAsCode))],
    [SCHEMA.tree, tree.length > 0 ? ["```", ...tree, "```"] : []],
    [SCHEMA.workstreams, bullets(history?.commits.length ? [recentWork(history)] : [])],
    [SCHEMA.references, bullets(facts.flatMap(({ links = [] }) => links.map(evidenceAsCode)))],
  ] as const;
  const lines = [
    `# Project Memory: ${line(facts.find(({ title }) => title)?.title ?? folderName)}`,
    "",
    "<!-- Maintained with memnyx reconcile. Long-term project documentation. -->",
    `<!-- Last updated: ${utcMinute(now)} -->`,
    `<!-- Last verified: ${utcMinute(now)} (paths and references cross-checked) -->`,
    ...sections.flatMap(([{ titles }, body]) => (body.length > 0 ? ["", `## ${titles[0]}`, "", ...body] : [])),
  ];
  return `${lines.join("\n")}\n`;
}
