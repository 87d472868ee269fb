import type { Kind } from "../model/entry/entry.js";
import type { Finding } from "../model/finding.js";
import type { Digest, DigestEntry, RevisitedEntry } from "../model/session/digest.js";
import { codeIn, splitAtCode } from "../text/code-spans.js";
import { count, oneLine, printable, shorten } from "../text/display.js";

/** GitHub drops a summary of over 1 MiB whole, and the step's other commands may add to it. */
const MAX_BYTES = 900_000;
const MAX_TEXT_CHARACTERS = 1_000;

const GROUPS: Record<string, Kind[]> = {
  Decisions: ["decision"],
  Pitfalls: ["pitfall"],
  Risks: ["risk"],
  "Facts and preferences": ["fact", "preference"],
  Notes: ["note", "approach"],
  "Follow-ups": ["followup"],
  "Open questions": ["question"],
};

/** Markdown for a reviewer: what each session has learned, then the verdict and what to mend. */
export function stepSummary(
  verdict: string,
  findings: readonly Finding[],
  sessions: readonly Digest[],
  revisited: readonly RevisitedEntry[] = [],
): string {
  let bytes = 0;
  const fits = (line: string) => {
    bytes += Buffer.byteLength(line) + 1;
    return bytes <= MAX_BYTES;
  };
  const isAboutCode = ({ rule }: Finding) => rule === "cited-code-changed";
  const others = findings.filter((finding) => !isAboutCode(finding));
  const learned = [
    "## Memory",
    ...part("This changes code that these decisions rest on", findings.filter(isAboutCode).map(findingItem)),
    ...part("This replaces", revisited.filter(({ supersededBy }) => supersededBy).map(revisitedItem)),
    ...part("This confirms", revisited.filter(({ supersededBy }) => !supersededBy).map(revisitedItem)),
    ...sessions.flatMap(section),
  ];
  const judged = ["", asText(verdict), ...(others.length > 0 ? ["", ...others.map(findingItem)] : [])];
  // The verdict comes last, and is the first to be given room.
  const end = judged.filter(fits);
  const kept = [...learned.filter(fits), ...end];
  const left = learned.length + judged.length - kept.length;
  const notice = left > 0 ? ["", `${count(left, "more line")} did not fit. The session files have all of it.`] : [];
  return `${[...kept, ...notice].join("\n")}\n`;
}

function part(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? ["", `### ${title}`, "", ...items] : [];
}

function revisitedItem({ id, kind, text, supersededBy }: RevisitedEntry): string {
  return `- ${kind} ${code(id)}: ${asText(text)}${supersededBy ? `<br>*Now:* ${asText(supersededBy.text)}` : ""}`;
}

function findingItem({ severity, rule, path, line, message, hint }: Finding): string {
  const place = path === null ? "" : `${code(line === null ? path : `${path}:${line}`)}: `;
  return `- **${severity}** (${rule}) ${place}${asText(message)}<br>${asText(hint)}`;
}

function section({ id, state, goal, outcome, entries, withheld }: Digest): string[] {
  const labelled = (label: string, text: string | null) => (text ? ["", `**${label}:** ${asText(text)}`] : []);
  const groups = Object.entries(GROUPS).flatMap(([title, kinds]) => {
    const items = entries.filter(({ kind }) => kinds.includes(kind)).map(entryItem);
    return items.length > 0 ? ["", `**${title}**`, "", ...items] : [];
  });
  return [
    "",
    `### ${code(id)}${state === "finalized" ? "" : ` (${state})`}`,
    ...(withheld ? ["", "Its text is not shown, because it holds what looks like a secret."] : []),
    ...labelled("Goal", goal),
    ...labelled("Outcome", outcome),
    ...groups,
  ];
}

function entryItem({ text, why, done }: DigestEntry): string {
  const checkbox = done === null ? "" : `[${done ? "x" : " "}] `;
  return `- ${checkbox}${asText(text)}${why ? `<br>*Why:* ${asText(why)}` : ""}`;
}

/** One line that renders as it was written: no link, image, mention or HTML. Only code spans keep their look. */
function asText(text: string): string {
  const parts = splitAtCode(shorten(printable(oneLine(text)), MAX_TEXT_CHARACTERS));
  const line = parts.map((part, index) => (index % 2 === 1 ? code(codeIn(part)) : escapeMarkup(part))).join("");
  return line.replace(/^(\d*)([-+=.)])/, "$1\\$2");
}

function code(text: string): string {
  return `<code>${escapeMarkup(printable(oneLine(text)))}</code>`;
}

function escapeMarkup(text: string): string {
  return text.replaceAll(/[\\`*_[\]<>&|~!#$@]|:(?=\S)|(?<=www)\./gi, "\\$&");
}
