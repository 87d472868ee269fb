import { posix } from "node:path";

// What a shell command of an agent's does, as far as its words show. hooks/agent-tool.awk asks the same questions
// without Node, with the patterns that are exported here. So these must mean the same to awk.

/** Programs that show or write the files among their arguments. */
export const FILE_PROGRAMS = "cat|sed|head|tail|nl|less|more|bat|awk|grep|rg|tee|type|Get-Content|Set-Content";
/** For these, to fail is an ordinary answer, and teaches nothing. */
export const LOOKUP_PROGRAMS = `${FILE_PROGRAMS}|ls|test|diff|cmp|which|command|find|stat|wc|cd|echo|printf|export|git`;
/** Matches the words of a command that throws work away. */
export const REVERTING = "^git (revert|restore|reset( [^ ]+)* --hard|checkout( [^ ]+)* (--|[.]))( |$)";
export const NOT_REVERTING = " --(staged|abort|quit|help)( |$)";
/** A subcommand or a script, which says what a program was run for. */
export const LABEL_WORD = "^([a-z][a-z:]*|[A-Za-z0-9_/-]+[.](sh|py|js|mjs|ts|rb))$";
const LONGEST_LABEL_WORD = 20;

/** A longer command is mostly a file's content. */
const MOST_CHARACTERS = 4000;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const TOKEN = /[;|&()\n]|[<>]|(?:'[^']*'|"[^"]*"|[^\s;|&()<>'"])+/g;

/** The simple commands of a command line, as words without their quotes. A redirection's sign is a word of its own. */
function simpleCommands(command: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of command
    .slice(0, MOST_CHARACTERS)
    .replaceAll("\\", "/")
    .replaceAll(">&", "> ")
    .matchAll(TOKEN)) {
    const words = commands.at(-1) ?? [];
    if (/^[;|&()\n]$/.test(token)) commands.push([]);
    else if (words.length > 0 || !/^\w+=/.test(token)) words.push(token.replaceAll(/['"]/g, ""));
  }
  return commands.filter((words) => words.length > 0);
}

const isOneOf = (programs: string, [program = ""]: readonly string[]) => programs.split("|").includes(program);

/** The words that may name a file which the command reads or writes, relative to the folder that it began in. */
export function filesInCommand(command: string): string[] {
  const patched = [...command.matchAll(PATCHED_FILE)].map(([, path = ""]) => path.trim());
  if (command.startsWith("*** Begin Patch")) return patched;
  let folder = ".";
  const within = (path: string) => (/^(\/|\w:)/.test(path) ? path : posix.join(folder, path));
  const named = simpleCommands(command).flatMap((words) => {
    if (words[0] === "cd") folder = within(words[1] ?? ".");
    const isFile = (at: number) => words[at - 1] === ">" || (at > 0 && isOneOf(FILE_PROGRAMS, words));
    return words.filter((word, at) => isFile(at) && !/^([-<>]|$)/.test(word)).map(within);
  });
  return [...new Set([...patched.map(within), ...named])];
}

/**
 * What to call a command whose failure may teach something: `npm test`. Undefined for one that only looks things up.
 * It has no more than the program and its subcommand or script, since any other argument may be a secret.
 */
export function labelOf(command: string): string | undefined {
  if (command.startsWith("*** Begin Patch")) return undefined;
  const isProgram = ([program = ""]: string[]) => /^[\w./-]{1,60}$/.test(program);
  // The later lines may be a file's content.
  const [firstLine = ""] = command.split("\n");
  const words = simpleCommands(firstLine).find((one) => isProgram(one) && !isOneOf(LOOKUP_PROGRAMS, one));
  const [program, next = ""] = words ?? [];
  return next.length <= LONGEST_LABEL_WORD && new RegExp(LABEL_WORD).test(next) ? `${program} ${next}` : program;
}

/** `git restore`, if the command throws work away. */
export function revertIn(command: string): string | undefined {
  const [reverting, exception] = [new RegExp(REVERTING), new RegExp(NOT_REVERTING)];
  const words = simpleCommands(command).find((one) => reverting.test(one.join(" ")) && !exception.test(one.join(" ")));
  return words?.slice(0, 2).join(" ");
}

/** A number by which the same command is known again, without keeping its text. */
export function fingerprintOfCommand(command: string): number {
  let sum = 0;
  for (const character of command.slice(0, MOST_CHARACTERS).replaceAll(/[^A-Za-z0-9]/g, ""))
    sum = (sum * 131 + character.charCodeAt(0)) % 2_147_483_647;
  return sum;
}
