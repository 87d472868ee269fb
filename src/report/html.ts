import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../build-info.js";
import { DATA_ID, type Report } from "./data.js";

/** Every report begins so, which is how one is told from a file that must not be overwritten. */
export const REPORT_START =
  '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="memnyx report">\n';

/** The page in pieces, so that a large one is never in memory as a whole. Memory's text is only in the JSON. */
export function* pageOf(report: Report): Generator<string> {
  const [script, style] = [builtFile("report.js"), builtFile("report.css")];
  const policy = [
    "default-src 'none'",
    `script-src ${sourceHash(script)}`,
    `style-src ${sourceHash(style)}`,
    // For the empty icon, which keeps a browser from asking a server for one.
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  yield `${REPORT_START}<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Memory report</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
<noscript>This report needs JavaScript. It loads nothing from the network.</noscript>
<script type="application/json" id="${DATA_ID}">`;
  // Only "<" can end the element, or change how the rest of it is read.
  for (const piece of jsonOf(report)) yield piece.replaceAll("<", "\\u003c");
  yield `</script>\n<script>${script}</script>\n`;
}

const ENTRIES_IN_PIECE = 500;

function* jsonOf({ scopes, ...report }: Report): Generator<string> {
  const unclosed = (value: object) => JSON.stringify(value).slice(0, -1);
  yield `${unclosed(report)},"scopes":[`;
  for (const [index, { entries, ...scope }] of scopes.entries()) {
    yield `${index > 0 ? "," : ""}${unclosed(scope)},"entries":[`;
    for (let start = 0; start < entries.length; start += ENTRIES_IN_PIECE)
      yield `${start > 0 ? "," : ""}\n${unclosed(entries.slice(start, start + ENTRIES_IN_PIECE)).slice(1)}`;
    yield "]}";
  }
  yield "]}";
}

/** The build makes these from `page/`. */
function builtFile(name: string): string {
  return readFileSync(join(PACKAGE_ROOT, "dist", name), "utf8");
}

function sourceHash(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
