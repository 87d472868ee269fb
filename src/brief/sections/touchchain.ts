import { listFolder } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { quoted } from "../../text/display.js";
import type { BriefContext } from "../parts/context.js";
import { type BriefSection, plainSection } from "../parts/layout.js";

const LEDGER_ENTRIES = 10;

/** For a project that shows any of Touchchain's four signs: its mode, the skill to hand over to, its card and ledger. */
export async function touchchainSections({ reading: { scope, files } }: BriefContext): Promise<BriefSection[]> {
  const { root } = scope.here;
  const read = (path: string) => files.text(root, path, { quiet: true });
  const [state, ledger] = [read("ProjectState.md"), read("kickoff-ledger.md")];
  const cards = (files.attempt(() => listFolder(pathWithin(root, "handoff")), true) ?? [])
    .map((name) => `handoff/${name}`)
    .filter((path) => path.endsWith(".md") && /hand-?off[- ]card/i.test(`${path} ${read(path)?.slice(0, 500)}`))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const isNamed = read("CLAUDE.md")?.includes("aidlc-kickoff-touchchain");
  if (state === undefined && ledger === undefined && cards.length === 0 && !isNamed) return [];

  const { readKickoffLedger, readTouchchainState } = await import("../parts/touchchain.js");
  const { mode, epic, card: named, skill } = readTouchchainState(state);
  const card =
    (named && [named, `handoff/${named}`].find((path) => path.endsWith(".md") && read(path) !== undefined)) ||
    (cards.find((path) => path === `handoff/${epic}-handoff-card.md`) ?? cards.at(-1));
  const closing = mode === "project-complete" ? " for the closing summary" : "";
  const lines = [
    `Mode: ${mode.toUpperCase()}${epic ? ` (${quoted(epic, 80)})` : ""}. Hand over to ${skill}${closing}.`,
    ...(card ? [`- Hand-off card, ${quoted(card)}: ${quoted(read(card) ?? "", 400)}`] : []),
    ...readKickoffLedger(ledger ?? "")
      .slice(-LEDGER_ENTRIES)
      .reverse()
      .map((entry) => `- Ledger: ${quoted(entry, 200)}`),
  ];
  return [plainSection("Touchchain", lines, 0.35)];
}
