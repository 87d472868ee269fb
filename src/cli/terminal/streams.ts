import { isatty } from "node:tty";
import { plainText } from "../../markdown/lines.js";
import { decodeText, inputTooLarge, MAX_FILE_BYTES } from "../../store/files.js";
import { printable } from "../../text/display.js";

/** Memory text comes from anyone's branch, so all that reaches a terminal goes through here. A CI runner would obey `##[`. */
export function print(stream: NodeJS.WriteStream, text: string): void {
  if (text !== "") stream.write(`${printable(text).replaceAll("##[", "##\\[")}\n`);
}

/** JSON that `print` would not change. JSON.stringify leaves `##[` and the C1 controls bare, and a terminal obeys some of those. */
export function safeJson(data: object, indent?: number): string {
  return JSON.stringify(data, null, indent).replaceAll(/[\u007F-\u009F]|#(?=#\[)/g, (control) => {
    return `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function printJson(data: object): void {
  process.stdout.write(`${safeJson(data, 2)}\n`);
}

/** Stops reading as soon as there is more than 16 MB, and throws `refusal`. */
export async function readStandardInput(refusal = () => inputTooLarge("Standard input")): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw refusal();
    chunks.push(chunk);
  }
  return plainText(decodeText(Buffer.concat(chunks), "Standard input"));
}

export function isInteractive(): boolean {
  return isatty(0) && isatty(2);
}

/** Asks on the terminal. Call it only when `isInteractive()`. The end of input is an empty answer. */
export async function prompt(question: string): Promise<string> {
  const { createInterface } = await import("node:readline");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.once("close", () => resolve(""));
    terminal.question(printable(question), (answer) => {
      resolve(answer.trim());
      terminal.close();
    });
  });
}

/** Only "y" or "yes", in any case, accepts. Call it only when `isInteractive()`. */
export async function confirm(question: string): Promise<boolean> {
  return /^y(?:es)?$/i.test(await prompt(`${question} [y/N] `));
}
