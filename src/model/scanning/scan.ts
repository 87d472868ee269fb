import type { Match } from "./match.js";
import { namedSecrets, passwordsInUrls } from "./passwords.js";
import { secretlintMatches } from "./secretlint.js";
import { moreTokens } from "./tokens.js";

/** The secrets in a text, each with its one-based line. */
export async function scan(source: string): Promise<(Match & { line: number })[]> {
  const text = source.replace(/^\uFEFF/, "");
  const rendered = withoutEmphasis(text);
  const matches = withLines(rendered, await matchesIn(rendered));
  if (rendered === text) return matches;
  const seen = new Set(matches.map(({ value }) => value));
  const asWritten = (await secretlintMatches(text)).filter(({ value }) => !seen.has(value));
  return [...withLines(text, asWritten), ...matches];
}

function withLines(text: string, matches: readonly Match[]): (Match & { line: number })[] {
  let line = 1;
  let counted = 0;
  return matches
    .toSorted((a, b) => a.start - b.start)
    .map((match) => {
      line += text.slice(counted, match.start).split("\n").length - 1;
      counted = match.start;
      return { ...match, line };
    });
}

/**
 * A secret that several rules know is given once, by the first of them. secretlint's come
 * first, so that a fingerprint in `secrets.allow` keeps its meaning when a rule is added here.
 */
async function matchesIn(text: string): Promise<Match[]> {
  const known = (await secretlintMatches(text)).sort((a, b) => a.start - b.start || b.end - a.end);
  const isTaken = new Uint8Array(text.length);
  const matches: Match[] = [];
  for (const match of [...known, ...moreTokens(text), ...passwordsInUrls(text), ...namedSecrets(text)]) {
    if (isTaken[match.start]) continue;
    isTaken.fill(1, match.start, match.end);
    matches.push(match);
  }
  return matches;
}

/** Markdown's underscores hide a token from the rules: `_token_`, and the `\_` that formatters write. */
function withoutEmphasis(text: string): string {
  return text.replaceAll("\\_", "_").replaceAll(/(?<![\w-])_{1,2}([^\W_][\w-]{19,})/g, (whole, word: string) => {
    const bare = word.replace(/(?<=.{19})_{1,2}(?!\w)/, "");
    return bare === word ? whole : bare;
  });
}
