import { importedInstructions } from "../../agents/instruction-files.js";
import type { AgentProfile } from "../../agents/profiles/profile.js";
import { MemnyxError } from "../../errors.js";
import { editLines, isBlank, splitLines } from "../../markdown/lines.js";
import { cloneCommand } from "../ci/clone-command.js";
import { type Fences, hasBlock, withBlock, withoutBlock, withParagraph } from "../plan/blocks.js";
import { template } from "../plan/templates.js";
import { missing, type WiringPart } from "./part.js";
import type { PlannedFiles } from "./planned-files.js";
import { readSetting } from "./settings-file.js";

export const FENCES: Fences = {
  open: "<!-- memnyx: begin. `init` rewrites these lines. -->",
  close: "<!-- memnyx: end -->",
};

/** A short block in the instructions that the agent reads, once, however those files link to or import each other. */
export const instructions: WiringPart = {
  add(files, profile, options) {
    const name = fileForBlock(files, profile);
    const text = files.read(name) ?? "";
    const command = cloneCommand(files.scope, options);
    const body = template("agent-instructions.md")
      .replaceAll("@@DIR@@", () => files.scope.layout.dir)
      .replace("@@SET_UP@@", () =>
        command ? `run this once at the top of the repository:\n\`${command}\`\nIf you cannot, ` : "",
      )
      .trimEnd()
      .split("\n");
    requireBothFences(text, name);
    const fenced = hasBlock(text, FENCES) ? text : withParagraph(text, [FENCES.open, FENCES.close]);
    files.write(name, withBlock(fenced, ["", ...body, ""], FENCES));
  },

  remove(files, profile) {
    for (const name of profile.instructions) removeFrom(files, name);
    const setting = profile.instructionsSetting;
    // A file that cannot have the setting is not parsed, so a fault in it is not reported.
    if (!setting?.path.every((key) => files.read(setting.file)?.includes(key))) return;
    for (const name of configuredFiles(files, profile)) removeFrom(files, name);
  },

  examine(files, profile) {
    const name = fileForBlock(files, profile);
    if (hasBlock(files.read(name), FENCES) || files.locate(name) === undefined) return [];
    return [missing("agent-instructions-missing", "warning", profile, "the instructions on memory", name)];
  },
};

/** Of the files that the agent reads: the one that has the block, or else the one that the others lead to. */
function fileForBlock(files: PlannedFiles, profile: AgentProfile): string {
  const configured = configuredFiles(files, profile);
  // Where AGENTS.md is one of several, other agents will put the block there, and one copy is enough.
  const preferred = configured.includes("AGENTS.md") ? ["AGENTS.md"] : configured;
  const { files: others = [], read } = profile.otherInstructions ?? {};
  // To create its own file would hide one that it reads instead, or give it the block twice.
  const names =
    preferred.length > 0 ? preferred : [...profile.instructions, ...others, ...profile.instructions.slice(-1)];
  const exists = (name: string) => files.locate(name) === undefined || files.read(name) !== undefined;
  const first = names.find(exists) ?? names.at(-1) ?? "";
  const chain = new Set([first]);
  for (const name of chain) for (const imported of importsOf(files, name)) chain.add(imported);
  const hasOurs = (name: string) => hasBlock(files.read(name), FENCES);
  return [...chain, ...configured, ...(read === "also" ? others : [])].find(hasOurs) ?? [...chain].at(-1) ?? first;
}

/** The files that the agent's settings list in place of its usual instructions. */
function configuredFiles(files: PlannedFiles, { instructionsSetting }: AgentProfile): string[] {
  const listed = instructionsSetting && readSetting(files, instructionsSetting);
  return [listed].flat().filter((name): name is string => typeof name === "string" && /\.md$/i.test(name));
}

function importsOf(files: PlannedFiles, name: string): string[] {
  return importedInstructions(name, files.read(name) ?? "").filter((file) => files.locate(file) !== undefined);
}

/** With one fence gone, a later run would take its owner's text for part of our block. */
function requireBothFences(text: string, name: string): void {
  if (hasBlock(text, FENCES) || !splitLines(text).lines.some((line) => line.trim() === FENCES.open)) return;
  const message = `memnyx's block in ${name} has lost its last line, so that file was not changed.`;
  throw new MemnyxError("bad-file", message, `Put ${FENCES.close} back after the block, or delete the block.`);
}

function removeFrom(files: PlannedFiles, name: string): void {
  const text = files.read(name) ?? "";
  requireBothFences(text, name);
  if (!hasBlock(text, FENCES)) return;
  const source = splitLines(text);
  const start = source.lines.findIndex((line) => line.trim() === FENCES.open);
  const gap = isBlank(source.lines[start - 1]) ? [{ start: start - 1, end: start, lines: [] }] : [];
  files.writeRemainder(name, withoutBlock(editLines(source, gap), FENCES), /memnyx: begin/);
}
