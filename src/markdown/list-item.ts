const MARKER = String.raw`[^\S\n]*(?:(?:([-*+])|(\d{1,9})[.)])(?: {1,4}(?=\S)|[ \t]|(?=[\r\n]|$)))?`;
const OPENING = new RegExp(String.raw`^(${MARKER})(\[([ xX~/-])\](?:[ \t]+|(?=[\r\n]|$)))?`);

/** `  - [x] Ship it` has the marker `  - `, the checkbox `[x] ` and the content `Ship it`. */
export interface ListItem {
  /** The indent, and the bullet or number if there is one. The item's further lines are indented this wide. */
  marker: string;
  bullet: string | undefined;
  number: string | undefined;
  checkbox: string;
  /** What is between the checkbox's brackets. */
  tick: string | undefined;
  /** Undefined without a checkbox, and for `[~]`, `[/]` and `[-]`, which are neither open nor done. */
  done: boolean | undefined;
  content: string;
}

/** Takes a list item apart. Any other text comes back as the content. */
export function parseListItem(text: string): ListItem {
  // A merge calls this for every item of a large file, where destructuring the match would cost more than matching.
  const match = OPENING.exec(text) as RegExpExecArray;
  const tick = match[5];
  const done = tick && " xX".includes(tick) ? tick !== " " : undefined;
  const content = text.slice(match[0].length);
  return { marker: match[1] ?? "", bullet: match[2], number: match[3], checkbox: match[4] ?? "", tick, done, content };
}
