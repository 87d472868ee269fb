import { extensionOf, isProse } from "./languages.js";
import type { Stretch } from "./tokens.js";

// What can be told of a file without a grammar, from its quotes, its comment signs and its indentation.

/** A definition, and where it stands in its file. */
export interface DefinedStretch {
  /** With the names of the definitions around it, as `Client.refresh`. */
  name: string;
  from: number;
  to: number;
}

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'`;
const COMMENTS: [extensions: RegExp, comment: string][] = [
  [/^(rb|sh|bash|zsh|pl|r|exs?|ya?ml|toml|ini|cfg|conf|ps1|nix|jl|pyi?|graphql|\w+file)$/, String.raw`(?<!\S)#.*`],
  [/^(tf|hcl|php)$/, String.raw`(?<!\S)(?:#(?!\[)|//).*|/\*[^]*?\*/`],
  [/^(sql|lua|hs|elm)$/, String.raw`(?<!\S)--.*|/\*[^]*?\*/`],
  [/^(xml|svg)$/, "<!--[^]*?-->"],
  [/^/, String.raw`(?<![:\w])//.*|(?<!\S)/\*[^]*?\*/`],
];

export function stretchesByLines(path: string, text: string): Stretch[] {
  if (isProse(path)) return [];
  const comment = COMMENTS.find(([extensions]) => extensions.test(extensionOf(path)))?.[1];
  return [...text.matchAll(new RegExp(`(${STRING})|${comment}`, "g"))].map(({ 0: found, 1: quoted, index }) => ({
    from: index,
    to: index + found.length,
    type: quoted ? "string" : "ignored",
  }));
}

const KEYWORDS =
  "def|defp|defmodule|fn|fun|func|function|sub|class|module|object|struct|enum|trait|interface|protocol|type|message";
const FUNCTION_OR_TYPE = new RegExp(
  String.raw`^(?:[\w()@]+ +){0,4}?(?:${KEYWORDS})\*? +(?:\([^()]*\) *)?(?:self\.)?([A-Za-z_$][\w$]*)`,
);
/** `public int size() {`, and a shell's `deploy() {`. */
const TYPED_FUNCTION =
  /^(?!(?:if|else|for|foreach|while|switch|catch|return|new|await|throw|using|lock)\b)(?:[\w<>[\],.?*&:]+ +){0,6}[*&]*([A-Za-z_]\w*) *\([^;"']*(?:\{|\))$/;
/** `LIMIT = 5`, `const val LIMIT = 5`, and a setting such as `"timeout": 5`. */
const VALUE = /^(?:[\w<>[\]?]+ +){0,5}["$]?([A-Za-z_][\w-]*)"? *(?:=(?![=>~])|:(?= |$))/;

export function definitionsByLines(path: string, text: string): DefinedStretch[] {
  if (isProse(path)) return [];
  const found: DefinedStretch[] = [];
  const around: (DefinedStretch & { isFunction: boolean })[] = [];
  for (const { 1: code = "", index: from } of text.matchAll(/^[ \t]*(\S(?:.{0,300}\S)?)[ \t]*\r?$/gm)) {
    while ((around.at(-1)?.to ?? Number.POSITIVE_INFINITY) <= from) around.pop();
    const outer = around.at(-1);
    // Inside a function, a call looks like a definition and a variable is the function's own.
    const typed = outer?.isFunction || !/ .*\(|\{$/.test(code) ? undefined : TYPED_FUNCTION.exec(code);
    const declared = FUNCTION_OR_TYPE.exec(code) ?? typed;
    const name = (declared ?? (outer?.isFunction ? undefined : VALUE.exec(code)))?.[1];
    if (!name) continue;
    const definition = { name: outer ? `${outer.name}.${name}` : name, from, to: endByIndentation(text, from) };
    found.push(definition);
    around.push({ ...definition, isFunction: Boolean(declared) && /\bdef\b|\(/.test(code) && !/\bclass\b/.test(code) });
  }
  return found;
}

/** Where the block ends that begins on the line of `offset`: before the next line that is no deeper, closers aside. */
export function endByIndentation(text: string, offset: number): number {
  const lines = /^([ \t]*)(\S.*)/gm;
  lines.lastIndex = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const depth = lines.exec(text)?.[1]?.length ?? 0;
  let end = lines.lastIndex;
  for (let line = lines.exec(text); line; line = lines.exec(text)) {
    const [, indentation = "", code = ""] = line;
    if (/^(\/\/|#(?!\[))/.test(code)) continue;
    const continues = indentation.length === depth && /^([)\]{}>]|(end|where|rescue|ensure)\b|- )/.test(code);
    if (indentation.length <= depth && !continues) break;
    end = lines.lastIndex;
  }
  return end;
}
