import { parse as parseToml } from "smol-toml";
import { keysOf } from "../../agents/json-values.js";
import { parseDocument } from "../../markdown/document.js";
import { plainText } from "../../markdown/lines.js";
import { oneLine } from "../../text/display.js";

/** What one of a project's own files says about it. */
export interface ProjectFacts {
  title?: string | undefined;
  summary?: string | undefined;
  authors?: string[] | undefined;
  links?: string[] | undefined;
  data?: string[] | undefined;
}

const READERS: [RegExp, (text: string) => ProjectFacts][] = [
  [/^(?!.*\b(?:slides|letter)\b).*(?:main|paper).*\.tex$/i, fromLatex],
  [/^readme(?:\.(?:md|markdown|txt|rst))?$/i, fromMarkdown],
  [/^(?:package|composer)\.json$/, (text) => fromManifest(JSON.parse(text))],
  [/^(?:pyproject|Cargo)\.toml$/, fromToml],
  [/^go\.mod$/, (text) => ({ title: /^module\s+(?:\S*\/)?(?!v\d+$)([^/\s]+)(?:\/v\d+)?\s*$/m.exec(text)?.[1] })],
  [/^(?:CLAUDE|AGENTS)\.md$/, fromInstructions],
  [/\.do$/, fromStata],
];

/** Of the names at the top of a project, those that describe it, the most telling first. */
export function describingFiles(names: readonly string[]): string[] {
  return READERS.flatMap(([pattern]) => names.filter((name) => pattern.test(name)).sort());
}

/** Throws when a manifest is malformed. */
export function factsIn(name: string, text: string): ProjectFacts {
  return READERS.find(([pattern]) => pattern.test(name))?.[1](plainText(text)) ?? {};
}

function fromMarkdown(text: string): ProjectFacts {
  const plain = (markdown: string) =>
    oneLine(
      markdown
        .replaceAll(/!\[[^[\]]*\](?:\([^)[]*\)|\[[^[\]]*\])|<[^<>]*>/g, "")
        .replaceAll(/\[([^[\]]*)\](?:\([^)[]*\)|\[[^[\]]*\])/g, "$1"),
    );
  const { blocks } = parseDocument(text);
  const secondSection = blocks.filter(({ level }) => level > 1)[1]?.start ?? Number.POSITIVE_INFINITY;
  const paragraphs = blocks
    .filter(({ start }) => start < secondSection)
    .flatMap((block) => (block.type === "quote" ? block.children : [block]))
    .filter(({ type, text }) => type === "paragraph" && !/^\[[^\]]+\]:/.test(text));
  return {
    title: plain(blocks.find(({ level }) => level === 1)?.text ?? "") || undefined,
    summary: paragraphs.map((block) => plain(block.text)).find((one) => one.length >= 15 && !one.endsWith(":")),
    links: text.match(/https:\/\/(?:www\.)?(?:overleaf\.com|dropbox\.com|linear\.app|osf\.io)\/[^\s)>`"]*[\w/]/g) ?? [],
  };
}

/** An instructions file is often titled with its own name, and opens by saying whom it is for. */
function fromInstructions(text: string): ProjectFacts {
  const { title, summary, links } = fromMarkdown(text);
  const isAboutItself = (words = "") => /\b(?:claude|agents?|this file)\b/i.test(words);
  return {
    title: isAboutItself(title) ? undefined : title,
    summary: isAboutItself(summary) ? undefined : summary,
    links,
  };
}

function fromToml(text: string): ProjectFacts {
  const { project, package: crate, tool } = parseToml(text);
  return fromManifest(project ?? crate ?? keysOf(tool).poetry);
}

function fromManifest(manifest: unknown): ProjectFacts {
  const textOf = (value: unknown) => (typeof value === "string" && value.trim() ? oneLine(value) : undefined);
  const people = ["author", "authors", "contributors"].flatMap((key) => keysOf(manifest)[key] ?? []);
  const names = people.flatMap((person) => textOf(person) ?? textOf(keysOf(person).name) ?? []);
  return {
    title: textOf(keysOf(manifest).name),
    summary: textOf(keysOf(manifest).description),
    authors: names.map((name) => name.replace(/[<(].*/, "").trimEnd()).filter(Boolean),
    links: [textOf(keysOf(manifest).homepage) ?? []].flat(),
  };
}

function fromStata(text: string): ProjectFacts {
  const loads = text.matchAll(/^[ \t]*(?:use|import \w+(?: using)?)\s+"?([^"\s,$`]+\.\w+)/gm);
  return { data: [...loads].map(([, path = ""]) => path) };
}

const BRACED = String.raw`\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)\}`;
const ASIDE = new RegExp(
  String.raw`\\(?:thanks|footnote|inst|textsuperscript|vspace|cite\w*)\*?${BRACED}|\$\^[^$]*\$`,
  "g",
);
const ACCENTS: Record<string, string> = { "'": "\u0301", "`": "\u0300", '"': "\u0308", "^": "\u0302", "~": "\u0303" };

function fromLatex(text: string): ProjectFacts {
  const source = text.replaceAll(/(?<!\\)%.*/g, "").replaceAll(ASIDE, "");
  const argumentsOf = (command: string) =>
    [...source.matchAll(new RegExp(String.raw`\\${command}\s*(?:\[[^\]]*\])?\s*${BRACED}`, "g"))].map(
      ([, one = ""]) => one,
    );
  const abstract = /\\begin\{abstract\}((?:(?!\\begin\{abstract)[\s\S])*?)\\end\{abstract\}/.exec(source)?.[1];
  // What follows a line break in an author's block is an affiliation.
  const authors = argumentsOf("author")
    .flatMap((one) => one.split(/\\[aA]nd\b/))
    .flatMap((one) => plainLatex(one.split("\\\\")[0] ?? "").split(/,? and |, /));
  return {
    title: plainLatex(argumentsOf("title")[0] ?? "") || undefined,
    summary: plainLatex(abstract ?? "") || undefined,
    authors: authors.filter(Boolean),
  };
}

function plainLatex(source: string): string {
  const text = source
    .replaceAll(/\\(['`"^~])\{?(\p{L})\}?/gu, (_, accent: string, letter: string) => `${letter}${ACCENTS[accent]}`)
    .replaceAll(/\\\\(?:\[[^\]]*\])?|~/g, " ")
    .replaceAll(/\\[a-zA-Z]+\*?|[{}]/g, "")
    .replaceAll(/\\([&%$#_])/g, "$1");
  return oneLine(text).normalize("NFC");
}
