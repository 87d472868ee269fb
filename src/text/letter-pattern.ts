/** ASCII, dashes, curly quotes, the ellipsis and the sign that stands for a code span. */
const OTHER_THAN_PLAIN = /[^\t-~\u2010-\u2027\uFFFC]/;

/** What each class of Unicode has among those. A script's class has nothing. */
const PLAIN_MEMBERS: Record<string, string> = { L: "A-Za-z", Lu: "A-Z", Ll: "a-z", N: "0-9", M: "" };

/** After so many, looking through each text would cost more than compiling does. */
const FEW_USES = 2000;

/**
 * A regular expression with `\p{L}` or the like. Compiling one takes up to a millisecond, and a command needs dozens.
 * So it is compiled at its first use, and for a text that has only English letters, with only those in its classes.
 */
export class LetterPattern {
  readonly #source: string;
  readonly #flags: string;
  #plain: RegExp | undefined;
  #whole: RegExp | undefined;
  #uses = 0;

  constructor(source: string, flags = "") {
    this.#source = source;
    this.#flags = `${flags}u`;
  }

  /** The expression to use on this text. */
  for(text: string): RegExp {
    if (!this.#whole && ++this.#uses <= FEW_USES && !OTHER_THAN_PLAIN.test(text)) {
      this.#plain ??= new RegExp(withPlainClasses(this.#source), this.#flags);
      return this.#plain;
    }
    this.#whole ??= new RegExp(this.#source, this.#flags);
    return this.#whole;
  }

  test(text: string): boolean {
    return this.for(text).test(text);
  }

  exec(text: string): RegExpExecArray | null {
    return this.for(text).exec(text);
  }
}

export const LETTER = new LetterPattern(String.raw`\p{L}`);

function withPlainClasses(source: string): string {
  let isInClass = false;
  return source.replaceAll(/\\p\{([\w=]+)\}|\\.|[[\]]/g, (token, name?: string) => {
    if (token.length === 1) isInClass = token === "[";
    const members = name?.startsWith("sc=") ? "" : PLAIN_MEMBERS[name ?? ""];
    if (members === undefined) return token;
    return isInClass ? members : `[${members}]`;
  });
}
