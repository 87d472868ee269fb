import { usualEnding } from "../../markdown/lines.js";
import { mapThree, pick, type Three } from "./three-way.js";

/** How a file is saved. Each of the three is merged on its own. */
interface TextForm {
  bom: string;
  eol: string;
  finalNewline: boolean;
}

/** The merged form, and the versions in it: without a BOM, with its line endings, and ending in a newline. */
export function inOneForm(texts: Three<string>): { form: TextForm; texts: Three<string> } {
  const bare = mapThree(texts, (text) => text.replace(/^\uFEFF/, ""));
  const merged = <T>(traits: Three<T | undefined>) => pick(traits) ?? traits.ours ?? traits.theirs;
  const eol = merged(mapThree(bare, usualEnding)) ?? "\n";
  const form = {
    bom: merged(mapThree(texts, (text) => (text.startsWith("\uFEFF") ? "\uFEFF" : ""))) ?? "",
    eol,
    finalNewline: merged(mapThree(bare, (text) => (text === "" ? undefined : text.endsWith("\n")))) ?? true,
  };
  const conform = (text: string) => {
    const converted = (usualEnding(text) ?? eol) === eol ? text : text.replaceAll(/\r?\n/g, eol);
    return converted === "" || converted.endsWith("\n") ? converted : converted + eol;
  };
  return { form, texts: mapThree(bare, conform) };
}

export function applyForm(text: string, { bom, finalNewline }: TextForm): string {
  return bom + (finalNewline ? text : text.replace(/\r?\n$/, ""));
}
