import type { Document } from "../../markdown/document.js";
import { readLeniently, writeFrontMatter, writtenKeys } from "../../markdown/front-matter.js";
import { percentDecoded } from "../../text/percent-encoding.js";
import { asLine, Draft } from "../document/draft.js";
import { type ListedItem, listedIn } from "../document/listed.js";
import { findPlace } from "../document/places.js";

// Claude Code's own memory: a folder of topic files, and MEMORY.md, which lists them.

export const INDEX = "MEMORY.md";
const OTHER_TYPES = ["feedback", "user", "reference"];
const LINK = /(?<!!)\[([^[\]]*)\]\((?:<([^<>]+)>|([^()\s]+))(?: "[^"]*")?\)/g;

/** Whether a file is a feedback, user or reference memory. `path` has forward slashes. */
export function isOffLimits(path: string, text: string | undefined): boolean {
  const inMemoryFolder = /(?:^|\/)memory\/[^/]+$/.test(path);
  if (inMemoryFolder && OTHER_TYPES.some((type) => path.split("/").at(-1)?.startsWith(`${type}_`))) return true;
  // A description is often free text that is not valid YAML, so the type is read from its line.
  const keys = writtenKeys(text?.toLowerCase() ?? "");
  const type = /\w+/.exec(keys.find(({ key }) => key === "type")?.value ?? "")?.[0] ?? "";
  return OTHER_TYPES.includes(type) && (inMemoryFolder || keys.some(({ key, nested }) => key === "name" && !nested));
}

export function newLocalMemory(name: string): string {
  const values = { name, description: `Notes on ${name} that stay on this machine`, type: "project" };
  return writeFrontMatter("", values);
}

export interface IndexLink {
  listed: ListedItem;
  label: string;
  target: string;
}

/** The links to files in an index's list items. */
export function indexLinks(document: Document): IndexLink[] {
  return listedIn(document).flatMap((listed) =>
    [...listed.text.replaceAll(/(?<!\[)`[^`]*`(?!\])/g, "").matchAll(LINK)].flatMap(([, label = "", angled, bare]) => {
      const target = percentDecoded((angled ?? bare ?? "").replace(/#.*/, ""));
      return target === "" || /^[a-z][a-z\d+.-]*:/i.test(target) ? [] : { listed, label, target };
    }),
  );
}

/** The index with a line for this file, in alphabetical order among the projects and in the style of the others. */
export function withIndexLine(index: string, file: string, fileText: string): Draft {
  const draft = new Draft(index);
  const links = indexLinks(draft.document);
  if (links.some(({ target }) => target.split("/").at(-1) === file)) return draft;
  const place = findPlace(draft.document, ["Projects", "Project"]);
  const isPeer = ({ listed, target }: IndexLink) =>
    place ? listed.trail.join("\n") === place.trail.join("\n") : /(?:^|\/)project_/.test(target);
  const peers = links.filter((link) => !link.listed.nested && isPeer(link));
  const model = peers[0] ?? links[0];

  const keys = readLeniently(fileText);
  const field = (key: string) => (typeof keys[key] === "string" && keys[key]) || undefined;
  const label = (model?.label.endsWith(".md") ? file : (field("name") ?? file)).replaceAll(/[[\]]/g, "");
  const folder = model?.target.startsWith("memory/") ? "memory/" : "";
  const separator = /\)( ?(?:—|–|--?|:) )/.exec(model?.listed.text ?? "")?.[1] ?? " -- ";
  const description = field("description");
  const body = asLine(`[${label}](${folder}${encodeURI(file)})${description ? `${separator}${description}` : ""}`);

  const later = peers.find((peer) => peer.label.localeCompare(label, "en", { sensitivity: "base" }) > 0)?.listed;
  const neighbor = later ?? peers.at(-1)?.listed;
  const at = later?.block.start ?? neighbor?.block.end ?? 0;
  const next = neighbor
    ? draft.with({ start: at, end: at, lines: [`${neighbor.marker}${body}`] })
    : draft.withItem(place, "Projects", body);
  draft.change(place?.trail ?? ["Projects"], "added", body, next);
  return draft;
}
