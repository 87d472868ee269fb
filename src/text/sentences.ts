import { oneLine } from "./display.js";

export function sentencesOf(text: string): string[] {
  return oneLine(text)
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|et al|[A-Z])\.)\s+(?=[\p{Lu}\d`*])/u)
    .filter(Boolean);
}
