import { oneLine } from "./display.js";

/** Text as it is compared for duplicates: case, spacing, emphasis and a closing full stop do not count. */
export function comparableText(text: string): string {
  return oneLine(
    text
      .normalize("NFKC")
      .toLowerCase()
      .replaceAll(/\*\*|`/g, ""),
  ).replace(/\.$/, "");
}

/** For dates and ids, which need no locale: the first `localeCompare` of a process takes many milliseconds. */
export function compareText(a: string | undefined = "", b: string | undefined = ""): number {
  return a < b ? -1 : Number(a > b);
}
