import { prompt } from "./streams.js";

/** Only "y" or "yes", in any case, accepts. Call it only when `isInteractive()`. */
export async function confirm(question: string): Promise<boolean> {
  return /^y(?:es)?$/i.test(await prompt(`${question} [y/N] `));
}
