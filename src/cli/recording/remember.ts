import { entryTooLarge, type RememberOptions, type RememberResult, remember } from "../../operations/remember.js";
import { REMEMBER_OPTIONS } from "../../options/writing.js";
import { oneLine, printable, quoted } from "../../text/display.js";
import { shellWord } from "../../text/shell.js";
import { type Command, lines } from "../terminal/command.js";
import { readStandardInput } from "../terminal/streams.js";

export const command: Command<RememberOptions> = {
  summary: "record an entry in the current session",
  options: REMEMBER_OPTIONS,
  writes: true,
  examples: [
    'git memnyx remember "Tokens live in an HttpOnly cookie" --kind decision --why "Scripts can read localStorage"',
  ],
  async run({ env, options, wording }) {
    const text = options.text === "-" ? await readStandardInput(entryTooLarge) : options.text;
    const data = await remember(env, { ...options, text });
    if (data.confirmed)
      return {
        data,
        text: `Already known: ${data.kind} ${data.id}. ${wording("Confirmed", "Would confirm")} it in ${data.path}`,
      };
    const written = data.amended ? wording("Amended", "Would amend") : wording("Recorded", "Would record");
    const verb = data.duplicate ? "Already recorded:" : written;
    return {
      data,
      text: `${verb} ${data.kind} ${data.id} in ${data.path ?? "this clone only"}`,
      followUp: describeRelated(data, { ...options, text }),
    };
  },
};

const LONGEST_REPEATED = 400;

function describeRelated({ related, kind }: RememberResult, options: RememberOptions): string | false {
  if (!related[0]) return false;
  const { text, session } = options;
  const supersedes = `--supersedes ${shellWord(related[0].id)}`;
  const flags = [
    `--kind ${kind}`,
    options.private && "--private",
    session && `--session ${shellWord(session)}`,
    supersedes,
  ];
  const words = text.startsWith("-") ? [...flags, "--", shellWord(text)] : [shellWord(text), ...flags];
  // The command must have the entry's very words, which a terminal cannot always show.
  const canRepeat = text.length <= LONGEST_REPEATED && text === printable(oneLine(text));
  const condition =
    related.length > 1
      ? "If the new entry replaces one of them, give that one's id"
      : "If the new entry replaces it, say so";
  return lines(
    "Related:",
    related.map(({ id, text }) => `  ${quoted(id)}: ${quoted(text, 160)}`),
    canRepeat
      ? [`${condition}:`, `  git memnyx remember ${words.filter(Boolean).join(" ")}`]
      : `${condition}: run the same command again with ${supersedes}`,
  );
}
