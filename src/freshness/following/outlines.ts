import { lastPart } from "../../model/entry/citations.js";
import { type Cache, CacheTable } from "../../store/cache.js";
import type { CodeFile } from "../code/code.js";
import { extensionOf } from "../syntax/languages.js";
import type { LinesPrint } from "../syntax/line-ranges.js";
import type { Definition, LineSpan, ParsedCode } from "../syntax/parse.js";

const lineRanges = () => import("../syntax/line-ranges.js");

/** All that takes a parser to know. Answers are kept by content, so a file is parsed only when it has changed. */
export class Outlines {
  readonly #cache: Cache | undefined;
  #answers: CacheTable<unknown> | undefined;
  readonly #parsed = new Map<string, Promise<ParsedCode>>();

  constructor(cache?: Cache) {
    this.#cache = cache;
  }

  definitions(file: CodeFile): Promise<Definition[]> {
    return this.answer(file, "", async () => (await this.parse(file)).definitions);
  }

  /** Those with this very name, or else those whose name ends with it: `refresh` finds `Client.refresh`. */
  async named(file: CodeFile, symbol: string): Promise<Definition[]> {
    if (!file.text.includes(lastPart(symbol))) return [];
    const all = await this.definitions(file);
    const exact = all.filter(({ name }) => name === symbol);
    return exact.length > 0 ? exact : all.filter(({ name }) => name.endsWith(`.${symbol}`));
  }

  printOf(file: CodeFile, span: LineSpan): Promise<LinesPrint | null> {
    const print = async () => (await lineRanges()).printOfLines((await this.parse(file)).tokens, span) ?? null;
    return this.answer(file, `print ${span.first} ${span.last}`, print);
  }

  find(file: CodeFile, print: LinesPrint): Promise<LineSpan[]> {
    const find = async () => (await lineRanges()).findLines((await this.parse(file)).tokens, print);
    return this.answer(file, `find ${print.fingerprint} ${print.size}`, find);
  }

  /** `question` must name all that the answer depends on, the file aside. An undefined answer is not kept. */
  answer<T>(file: CodeFile, question: string, compute: () => Promise<T>): Promise<T> {
    return this.kept(`${keyOf(file)} ${question}`, compute);
  }

  async kept<T>(key: string, compute: () => Promise<T>): Promise<T> {
    const known = this.#table().get(key) as T | undefined;
    const answer = known === undefined ? await compute() : known;
    if (answer !== known) this.#table().set(key, answer);
    return answer;
  }

  /** Where something was last found. It may be wrong by now. */
  hint(question: string): string | undefined {
    return this.#table().get(question) as string | undefined;
  }

  setHint(question: string, path: string): void {
    this.#table().set(question, path);
  }

  #table(): CacheTable<unknown> {
    this.#answers ??= new CacheTable(this.#cache, "outlines");
    return this.#answers;
  }

  parse(file: CodeFile): Promise<ParsedCode> {
    const parsed =
      this.#parsed.get(keyOf(file)) ??
      import("../syntax/parse.js").then(({ parseCode }) => parseCode(file.path, file.text));
    this.#parsed.set(keyOf(file), parsed);
    return parsed;
  }

  save(): void {
    this.#answers?.save();
  }
}

const keyOf = ({ blob, text, path }: CodeFile) => `${blob} ${text.length} ${JSON.stringify(extensionOf(path))}`;
