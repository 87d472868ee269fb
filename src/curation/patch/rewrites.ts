import { MemnyxError } from "../../errors.js";
import { type Document, parseDocument } from "../../markdown/document.js";
import { readFrontMatter, writeFrontMatter } from "../../markdown/front-matter.js";
import { editLines } from "../../markdown/lines.js";
import { contentBlocks, replaceBody } from "../../markdown/section-edits.js";
import { headingKey, type Section } from "../../markdown/sections.js";
import { escapeProse, normalizeText } from "../../model/entry/escaping.js";
import { oneLine, printable } from "../../text/display.js";
import { asLine, type Draft } from "../document/draft.js";
import { listedIn } from "../document/listed.js";
import type { PreparedPatch } from "../document/patch.js";
import { findPlace, IDENTITY, isTitled } from "../document/places.js";
import { unclosedBlockAt } from "../document/soundness.js";

/** Applies the parts of a patch that are no list items: whole sections, the goal, the identity and the description. */
export function applyRewrites(draft: Draft, update: PreparedPatch, goalTitles: readonly string[]): void {
  const { sections = [], goal, identity = {}, description } = update;
  sections.forEach(({ heading, body }, index) => {
    const markdown = printable(normalizeText(body));
    if (unclosedBlockAt(markdown) !== undefined)
      throw badBody(index, "opens a code fence or comment and never closes it");
    // A second run would take it for a section of the file's own, and write it again.
    if (parseDocument(markdown).blocks.some(({ type }) => type === "heading")) throw badBody(index, "holds a heading");
    replaceSection(draft, [heading], markdown.split("\n"));
  });
  if (goal !== undefined) replaceSection(draft, goalTitles, escapeProse(goal));
  for (const [field, value] of Object.entries(identity)) setField(draft, oneLine(field), value);
  if (description !== undefined) setDescription(draft, oneLine(description));
}

function badBody(index: number, fault: string): MemnyxError {
  const hint = "Give each section its own entry in `sections`, with a complete body. Nothing was written.";
  return new MemnyxError("usage", `The patch: \`sections.${index}.body\` ${fault}.`, hint);
}

/** The text with another body in a section, spaced as the last was. By default the comments and rules around it stay. */
export function withBody(
  document: Document,
  section: Section,
  lines: readonly string[],
  replaced = contentBlocks(document, section),
): string {
  const [start, end] = [replaced[0]?.start, replaced.at(-1)?.end];
  if (start === undefined || end === undefined) return replaceBody(document, section, lines);
  const isSetOff = /^(?:#|\s*$)/.test(document.lines[end] ?? "");
  return editLines(document, [{ start, end, lines: isSetOff ? lines : [...lines, ""] }]);
}

function replaceSection(draft: Draft, titles: readonly string[], lines: string[]): void {
  const [title = ""] = titles;
  const place = findPlace(draft.document, titles);
  if (!place) {
    draft.change([title], "added", lines[0] ?? "", draft.withSection(title, lines));
    return;
  }
  const { section, trail } = place;
  draft.change(trail, "replaced", lines[0] ?? "", withBody(draft.document, section, lines, section.blocks));
}

export function setField(draft: Draft, field: string, value: string): void {
  // Status is the one field that is volatile, so it is recorded under its own name.
  const trail = headingKey(field) === "status" ? ["Status"] : IDENTITY;
  const subject = `${field}: ${oneLine(value)}`;
  for (const item of listedIn(draft.document)) {
    const label = /^[^:]+:[*_]*/.exec(item.text)?.[0];
    if (!label || headingKey(label) !== headingKey(field) || !isTitled(item.trail.at(-1) ?? "", IDENTITY)) continue;
    draft.change(trail, "updated", subject, draft.withRewritten(item, asLine(`${label} ${value}`)));
    return;
  }
  const item = asLine(`**${field}**: ${value}`);
  const place = findPlace(draft.document, IDENTITY);
  draft.change(trail, "added", subject, draft.withItem(place, IDENTITY.join(""), item));
}

function setDescription(draft: Draft, description: string): void {
  const frontMatter = readFrontMatter(draft.text);
  if (frontMatter.status === "absent")
    draft.skipped.push({ text: description, reason: "The file has no front matter." });
  else if (frontMatter.status === "invalid" || frontMatter.data.description !== description) {
    draft.change(["Front matter"], "updated", description, writeFrontMatter(draft.text, { description }));
  }
}
