import {
  type FileChange,
  type FileResult,
  type ReconcileOptions,
  type ReconcileQuestion,
  type ReconcileResult,
  reconcile,
} from "../../operations/reconcile.js";
import { RECONCILE_OPTIONS } from "../../options/writing.js";
import { count, shorten } from "../../text/display.js";
import { type Command, EXIT, lines } from "../terminal/command.js";
import { readPatch } from "../terminal/patch-file.js";
import { confirm, print } from "../terminal/streams.js";

export const command: Command<Omit<ReconcileOptions, "approve"> & { patch?: string }> = {
  summary: "bring a curated document up to date, section by section",
  options: RECONCILE_OPTIONS,
  writes: true,
  examples: [
    "git memnyx reconcile",
    "git memnyx reconcile PROJECT_MEMORY.md",
    `echo '{"items": [{"text": "Add rate limits", "done": true}]}' | git memnyx reconcile TODO.md --patch - --yes`,
  ],
  async run({ env, options, canConfirm }) {
    const patch = options.patch === undefined ? undefined : await readPatch(options.patch, env.cwd);
    const asks = canConfirm && options.patch !== "-" && !options.yes;
    const data = await reconcile(env, { ...options, patch, approve: asks ? ask : undefined });
    const any = (outcome: FileResult["outcome"]) => data.files.some((file) => file.outcome === outcome);
    const followUp =
      any("proposed") && !asks && "Run this again with --yes, or at a terminal, to apply what is proposed.";
    return { data, text: report(data, asks), followUp, exitCode: any("refused") ? EXIT.failure : EXIT.fine };
  },
};

function ask(question: ReconcileQuestion): Promise<boolean> {
  if (question.type === "outside-git")
    return confirm(`${question.root} is not in a git repository. Is it the project?`);
  const doubts = question.flagged.map(({ text, reason }) => `Flagged ${quote(text)}: ${reason}`);
  print(process.stderr, lines(preview(question.change), doubts));
  return confirm(`${question.change.created ? "Create" : "Apply this to"} ${question.change.path}?`);
}

function quote(text: string): string {
  return `"${shorten(text, 80)}"`;
}

function preview({ diff, before, after }: FileChange): string[] {
  return [diff, `Size: ${before.lines} -> ${count(after.lines, "line")}`];
}

function report({ files, flagged, skipped, suggestions, stalePaths }: ReconcileResult, asks: boolean): string {
  return lines(
    // At a terminal the diffs have been shown already.
    asks ? [] : files.flatMap((file) => [...preview(file), ""]),
    flagged.length > 0 && "Flagged by the gates, which are heuristics and can be wrong:",
    flagged.map(
      ({ text, gate, reason, heldBack }) => `  ${heldBack ? "left out" : "kept"} (${gate}) ${quote(text)}: ${reason}`,
    ),
    flagged.some(({ heldBack }) => heldBack) && "  --keep-flagged writes them all the same.",
    skipped.map(({ text, reason }) => `Skipped ${quote(text)}: ${reason}`),
    suggestions,
    stalePaths.length > 0 && `${count(stalePaths.length, "stale path")} flagged: ${stalePaths.join(", ")}`,
    files.length === 0 &&
      (skipped.length > 0 ? "Nothing was written." : "No durable changes: there is nothing to update."),
    files.map(summary),
  );
}

function summary({ path, outcome, created, changes, reason, undo }: FileResult): string {
  const tally = new Map<string, number>();
  for (const { action, section } of changes) {
    const title = section.replace(/(?: \(|:).*/, "") || "the file";
    const key = action === "replaced" ? `${title} replaced` : `${action} in ${title}`;
    tally.set(key, action === "replaced" ? 0 : (tally.get(key) ?? 0) + 1);
  }
  const what = created ? "" : `: ${[...tally].map(([key, total]) => (total > 0 ? `${total} ${key}` : key)).join(", ")}`;
  if (outcome === "written") return `${path} ${created ? "created" : "updated"}${what}. Undo: ${undo}`;
  if (outcome === "refused") return `${path} was not written. ${reason} Run this again.`;
  return `${path} ${outcome}, not written${what}.`;
}
