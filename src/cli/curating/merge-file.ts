import { CONFLICT_STYLES } from "../../git/merge-file.js";
import type { ConflictStyle } from "../../merge/basics/result.js";
import type { ConflictReason } from "../../merge/basics/three-way.js";
import { type MergeFileOptions, type MergeFileResult, mergeFile } from "../../operations/merge-file.js";
import { count } from "../../text/display.js";
import { type Command, EXIT } from "../terminal/command.js";

interface MergeFileFlags extends Omit<MergeFileOptions, "style" | "labels"> {
  conflictStyle?: ConflictStyle;
  baseLabel?: string;
  oursLabel?: string;
  theirsLabel?: string;
}

const REASONS: Record<ConflictReason, string> = {
  changed: "both sides changed this",
  deleted: "one side deleted what the other changed",
  added: "both sides added this, differently",
  id: "one id or number stands for two things",
  moved: "one side moved this, and the other moved or deleted it",
  placement: "the other side changed the place where this was added",
};
const CONFLICTS_LISTED = 10;

export const command: Command<MergeFileFlags> = {
  summary: "merge two versions of a Markdown file, section by section",
  options: {
    base: { type: "text", argument: "<base>", help: "the version that both came from; an empty file if there is none" },
    ours: { type: "text", argument: "<ours>", help: "our version, which the result replaces" },
    theirs: { type: "text", argument: "<theirs>", help: "their version" },
    path: { type: "text", value: "path", help: "the file's name in the repository" },
    conflictStyle: {
      type: "text",
      value: "style",
      choices: CONFLICT_STYLES,
      help: "default: git's merge.conflictStyle",
    },
    markerSize: { type: "count", value: "length", help: "default: the conflict-marker-size attribute, else 7" },
    baseLabel: { type: "text", help: "the base's name in conflict markers" },
    oursLabel: { type: "text", help: "our name in conflict markers" },
    theirsLabel: { type: "text", help: "their name in conflict markers" },
  },
  writes: true,
  examples: ["git memnyx merge-file base.md ours.md theirs.md --path AGENTS.md"],
  async run({ env, options, wording }) {
    const labels = { base: options.baseLabel, ours: options.oursLabel, theirs: options.theirsLabel };
    const result = await mergeFile(env, { ...options, style: options.conflictStyle, labels });
    return {
      data: result,
      text: wording("", `${result.path} would merge ${result.clean ? "cleanly" : "with conflicts"}.`),
      warnings: [...result.notices.map((notice) => `${result.path}: ${notice}`), ...describeConflicts(result)],
      exitCode: result.clean ? EXIT.fine : EXIT.failure,
    };
  },
};

function describeConflicts({ path, clean, conflicts }: MergeFileResult): string[] {
  if (!clean && conflicts.length === 0) return [`${path}: conflict: see the markers in the file.`];
  const listed = conflicts.slice(0, CONFLICTS_LISTED);
  const more = conflicts.length - listed.length;
  return [
    ...listed.map(({ line, reason }) => `${path}:${line}: conflict: ${REASONS[reason]}.`),
    ...(more > 0 ? [`${path}: ${count(more, "more conflict")}.`] : []),
  ];
}
