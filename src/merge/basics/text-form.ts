import { usualEnding } from "../../markdown/lines.js";
import { mapThree, pick, type Three } from "./three-way.js";

/** How a file is saved. Each of the three is merged on its own. */
interface TextForm {
  bom: string;
  /** The ending that the versions are merged with. A file that ends its lines in CR is merged with LF. */
  eol: string;
  endsInCr: boolean;
  finalNewline: boolean;
}

/** The merged form, and the versions in it: without a BOM, with its line endings, and ending in a newline. */
export function inOneForm(texts: Three<string>): { form: TextForm; texts: Three<string> } {
  const bare = mapThree(texts, (text) => text.replace(/^\uFEFF/, ""));
  const merged = <T>(traits: Three<T | undefined>) => pick(traits) ?? traits.ours ?? traits.theirs;
  const saved = merged(mapThree(bare, usualEnding)) ?? "\n";
  const eol = saved === "\r" ? "\n" : saved;
  const form = {
    bom: merged(mapThree(texts, (text) => (text.startsWith("\uFEFF") ? "\uFEFF" : ""))) ?? "",
    eol,
    endsInCr: saved === "\r",
    finalNewline: merged(mapThree(bare, (text) => (text === "" ? undefined : /[\r\n]/.test(text.slice(-1))))) ?? true,
  };
  const conform = (text: string) => {
    const own = usualEnding(text) ?? eol;
    const converted = own === eol ? text : text.replaceAll(own === "\r" ? /\r\n?|\n/g : /\r?\n/g, eol);
    return converted === "" || converted.endsWith("\n") ? converted : converted + eol;
  };
  return { form, texts: mapThree(bare, conform) };
}

export function applyForm(text: string, { bom, endsInCr, finalNewline }: TextForm): string {
  const ended = finalNewline ? text : text.replace(/\r?\n$/, "");
  return bom + (endsInCr ? ended.replaceAll("\n", "\r") : ended);
}
