import { attempt } from "../../errors.js";
import type { Scope } from "../../project/scope.js";
import { isOwnId, namesIn } from "../../search/catalog/mentions.js";
import { readStart } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { ifPossible } from "../../store/writes.js";
import { quoted } from "../../text/display.js";
import { shellWord } from "../../text/shell.js";
import { isNewTo, type ModelContext, roomFor } from "./context.js";
import type { ByteRange, TriggerIndex } from "./trigger-index.js";
import { comparableOutput, foldersConcerning, type Remindable, type Trigger } from "./triggers.js";
import { pitfallsFirst, type Reminder, reminderOf } from "./wording.js";

/** Who is to be reminded, and from what. */
export interface Listener {
  scope: Scope;
  index: TriggerIndex;
  context: ModelContext;
  /** The profile's id. */
  agent: string;
  /** How many tool calls the context has made. */
  calls: number;
}

const MOST_BYTES_OF_FILE = 64 * 1024;
/** A file that names more entries than this is a list of them, and says little about any. */
const MOST_NAMED = 5;
const PATH_LENGTH = 120;

/** The entries whose error text is in a command's output. `hasFailed` is asked only if there is one. */
export async function failureReminder(
  listener: Listener,
  output: string,
  hasFailed: () => Promise<boolean>,
): Promise<Reminder | undefined> {
  const { scope, index, context, calls } = listener;
  if (index.facts.errorTexts.length === 0) return undefined;
  const comparable = comparableOutput(output);
  const texts = index.facts.errorTexts.filter((text) => comparable.includes(text));
  const candidates = await unseen(
    listener,
    texts.map((text): Trigger => `when:${text}`),
  );
  if (candidates.length === 0 || !(await hasFailed())) return undefined;
  const room = roomFor(context, "failure", calls);
  return reminderOf(scope, { subject: "about this error", candidates, room, refs: index.facts.refs });
}

/** The entries about these files, which are given from the top of the work tree. Each file has its turn once. */
export async function fileReminder(listener: Listener, files: readonly string[]): Promise<Reminder | undefined> {
  const { scope, index, context, calls } = listener;
  const room = roomFor(context, "file", calls);
  if (room === 0) return undefined;
  const about = new Map<string, Remindable[]>();
  for (const file of files) {
    const passedOver = context.visited[file]?.passedOver ?? [];
    const isNews = ({ entry }: Remindable) => !passedOver.includes(entry.id) && entry.origin.path !== file;
    const triggers = scope.layout.contains(file) ? [] : await triggersOf(listener, file);
    about.set(file, (await unseen(listener, triggers)).filter(isNews));
  }
  const [first = "", ...others] = files.filter((file) => about.get(file)?.length);
  const candidates = pitfallsFirst([...new Map([...about.values()].flat().map((one) => [one.entry.id, one])).values()]);
  const reminder = await reminderOf(scope, {
    subject: `about ${quoted(first, PATH_LENGTH)}${others.length > 0 ? " and other files of this call" : ""}`,
    candidates,
    room,
    refs: index.facts.refs,
    footer: (left) =>
      left > 0 && first.length <= PATH_LENGTH
        ? `${left} more: \`git memnyx recall --path ${shellWord(first)}\``
        : undefined,
  });
  for (const [file, found] of about) {
    const left = found.map(({ entry }) => entry.id).filter((id) => !reminder?.ids.includes(id));
    // A file that the others have crowded out keeps its turn.
    if (found.length > 0 && left.length === found.length) continue;
    const earlier = context.visited[file]?.passedOver ?? [];
    context.visited = {
      ...context.visited,
      [file]: { generation: index.generation, passedOver: [...earlier, ...left] },
    };
  }
  return reminder;
}

/** The ids of the entries that an answer of memnyx's own shows. */
export function idsShownIn({ index }: Listener, output: string): string[] {
  const words = new Set(output.slice(0, MOST_BYTES_OF_FILE).match(/[\w.-]*\d[\w-]*|\b[a-f]{10}\b/g));
  return [...words].filter((word) => word.length > 4 && index.knows(`id:${word}`));
}

/** The triggers that have nothing left for this context. */
export function spentTriggers({ index, context, agent }: Omit<Listener, "scope" | "calls">): Trigger[] {
  const seen = new Set([...context.given.flatMap((id) => index.placesOf(`id:${id}`)), ...loadedBy(index, agent)]);
  const triggers = new Set([...seen].flatMap((place) => index.at(place).triggers));
  const isSpent = (trigger: Trigger) => index.placesOf(trigger).every((place) => seen.has(place));
  return [...triggers].filter((trigger) => isSpent(trigger) && index.leftOutOf(trigger).length === 0);
}

function loadedBy({ facts }: TriggerIndex, agent: string): ByteRange[] {
  return facts.loadedBy[agent] ?? [];
}

/** The closest first: the file itself, what it names, the globs that cover it, and the folders around it. */
async function triggersOf({ scope, index }: Listener, file: string): Promise<Trigger[]> {
  if (scope.config.reminders?.file === false) return [];
  const { globs, series } = index.facts;
  const text = attempt(() => ifPossible(() => readStart(pathWithin(scope.here.root, file), MOST_BYTES_OF_FILE))).value;
  const named = namesIn(text ?? "", series)
    .map((name): Trigger => (isOwnId(name) ? `id:${name}` : `name:${name}`))
    .filter((trigger) => index.knows(trigger));
  const coversAny = globs.length > 0 ? (await import("../../search/glob-match.js")).coversAny : undefined;
  return [
    `path:${file}`,
    ...(named.length <= MOST_NAMED ? named : []),
    ...globs.filter((glob) => coversAny?.(glob, [file])).map((glob): Trigger => `glob:${glob}`),
    ...foldersConcerning(file).map((folder): Trigger => `path:${folder}`),
  ];
}

async function unseen({ scope, index, context, agent }: Listener, triggers: readonly Trigger[]): Promise<Remindable[]> {
  const leftOut = triggers.flatMap((trigger) => index.leftOutOf(trigger));
  const older = leftOut.length > 0 ? await (await import("./large-memory.js")).readLeftOut(scope, leftOut) : [];
  const found = triggers.flatMap((trigger) => [
    ...index.placesOf(trigger).map((place) => index.at(place)),
    ...older.filter((one) => one.triggers.includes(trigger)),
  ]);
  const each = new Map(found.map((one) => [one.entry.id, one]));
  return pitfallsFirst([...each.values()].filter(({ entry }) => isNewTo(context, agent, entry)));
}
