import { outlineText } from "./compare.js";
import { sentencesOf } from "./sentences.js";

/** The `12. ` of `12. Use gRPC`, or the `ADR-012: ` of `ADR-012: Use gRPC`: its prefix, digits and separator. */
export const TITLE_NUMBER = /^(\p{L}*[- ]?)(\d+)([.:]? +(?:[-—–] +)?)/u;

/** Whether a text's first sentence is this title, which may have a number or be cut short. */
export function beginsWithTitle(text: string, title: string): boolean {
  const [sentence, words] = [outlineText(sentencesOf(text)[0] ?? ""), outlineText(title.replace(TITLE_NUMBER, ""))];
  // The outline spells an ellipsis as dots, and drops the last.
  return title.endsWith("…") ? sentence.startsWith(words.slice(0, -2)) : sentence === words;
}
