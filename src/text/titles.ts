import { outlineText } from "./compare.js";

/** The `12. ` of `12. Use gRPC`, or the `ADR-012: ` of `ADR-012: Use gRPC`: its prefix, digits and separator. */
export const TITLE_NUMBER = /^(\p{L}*[- ]?)(\d+)([.:]? +(?:[-—–] +)?)/u;

/** Whether a text begins with the words of this title, which may have a number or be cut short. */
export function beginsWithTitle(text: string, title: string): boolean {
  return outlineText(text).startsWith(outlineText(title.replace(TITLE_NUMBER, "")).replace(/…$/, ""));
}
