import type { Document } from "../../markdown/document.js";
import { linesIn } from "../../markdown/lines.js";
import { allSections, headingKey, type Section, sectionTree } from "../../markdown/sections.js";
import { tablesIn } from "../../markdown/tables.js";
import type { Authority, Member } from "../../model/roster.js";

/** One member's values, by column heading or label. */
type Fields = [label: string, value: string][];

/** The agents that a document's tables list. A file that is nothing but a roster may give each a section instead. */
export function readRoster(document: Document, isRosterFile: boolean): Member[] {
  const rows = tablesIn(document, document.blocks).flatMap(([header = [], ...body]) =>
    body.map((cells): Fields => header.map((label, column) => [headingKey(label), cells[column] ?? ""])),
  );
  const sections = isRosterFile ? allSections(sectionTree(document)).map((one) => fieldsOf(document, one)) : [];
  return [...rows, ...sections].flatMap((fields) => toMember(fields) ?? []);
}

function fieldsOf(document: Document, { heading, blocks }: Section): Fields {
  const labelled = blocks
    .flatMap((block) => linesIn(document, block))
    .flatMap((line): Fields => {
      const [, label, value] = /^[\s*+-]*(\p{L}[\p{L} ]*)\**:\**\s*(.+)$/su.exec(line) ?? [];
      return label && value ? [[headingKey(label), value]] : [];
    });
  const [name = "", role = ""] = (heading?.level === 1 ? "" : (heading?.text ?? "")).split(/(?<!\s)\s+[-–—]\s+|:\s+/);
  return [...labelled, ["name", name], ["role", role]];
}

function toMember(fields: Fields): Member | undefined {
  const value = (label: RegExp) =>
    fields
      .find(([key]) => label.test(key))?.[1]
      .replaceAll(/[*`]/g, "")
      .trim() || undefined;
  const name = value(/^(agent )?name$/) ?? value(/^(agent|persona)$/);
  const role = value(/^(agent )?(role|title)\b/);
  if (!name || !role) return undefined;
  return {
    name,
    role,
    track: value(/^track\b/),
    duties: value(/^(responsibilit|duties|focus)/),
    authority: authorityOf(
      value(/\b(authority|access|writes?|writer|kb|memory)\b/),
      value(/^(surface|interface|environment|platform|runs (in|on)|type)$/),
    ),
  };
}

function authorityOf(stated = "", surface = ""): Authority {
  if (/^(writer|yes)\b/i.test(stated)) return "writer";
  if (/export|read[ -]?only|^(read(er)?|no|none|false)$|^no\b|[❌✗✘]/iu.test(stated)) return "exporter";
  return stated === "" && /desktop|web|chat/i.test(surface) ? "exporter" : "writer";
}
