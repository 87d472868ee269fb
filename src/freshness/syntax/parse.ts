import { lastPart } from "../../model/entry/citations.js";
import { readTree, type Syntax } from "./by-grammar.js";
import { definitionsByLines, stretchesByLines } from "./by-lines.js";
import { languageOf } from "./languages.js";
import { fingerprintOfTokens, type Token, tokenAt, tokensOf, withoutSeparator } from "./tokens.js";

/** One-based, and both ends belong to it. */
export interface LineSpan {
  first: number;
  last: number;
}

/** A function, type, constant or the like. */
export interface Definition extends LineSpan {
  /** With the names of the definitions around it, as `Client.refresh`. */
  name: string;
  fingerprint: string;
  /** How many tokens it has. */
  size: number;
}

export interface ParsedCode {
  tokens: Token[];
  definitions: Definition[];
}

/** The result depends on nothing but the text and the path's extension. */
export async function parseCode(path: string, text: string): Promise<ParsedCode> {
  const { stretches, definitions } = await syntaxOf(path, text);
  const tokens = tokensOf(text, stretches, languageOf(path));
  return {
    tokens,
    definitions: definitions.map(({ name, from, to }) => {
      const own = withoutSeparator(tokens.slice(tokenAt(tokens, from), tokenAt(tokens, to)));
      const [first, last] = [own[0]?.line ?? 1, own.at(-1)?.line ?? 1];
      return { name, first, last, fingerprint: fingerprintOfTokens(own), size: own.length };
    }),
  };
}

async function syntaxOf(path: string, text: string): Promise<Omit<Syntax, "hasErrors">> {
  const language = languageOf(path);
  if (!language) return { stretches: stretchesByLines(path, text), definitions: definitionsByLines(path, text) };
  const syntax = readTree((await language.load()).parse(text), text, language);
  if (!syntax.hasErrors) return syntax;
  // An error, or syntax that is newer than the grammar, can hide the definitions after it from the parser.

  const known = new Set(syntax.definitions.map(({ name }) => lastPart(name)));
  const hidden = definitionsByLines(path, text).filter(({ name }) => !known.has(lastPart(name)));
  return { ...syntax, definitions: [...syntax.definitions, ...hidden] };
}
