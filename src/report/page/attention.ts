import { quoted } from "../../text/display.js";
import { disputeActions, type EntryAction, entryActions, keepingOne, strandedActions } from "../actions.js";
import { attentionIn } from "../attention.js";
import type { Report, ScopeReport, SessionUnderWay } from "../data.js";
import { commandList } from "./commands.js";
import { amount, type Child, element, paged, prose, section } from "./dom.js";
import { entryView } from "./entry.js";
import { inProject, type Row } from "./rows.js";

const CARDS_AT_FIRST = 3;

/** Makes a card, once it is to be shown. */
type Card = () => HTMLElement;

export function attentionSection({ scopes, name }: Report, rows: ReadonlyMap<ScopeReport, Row[]>): HTMLElement {
  const found = scopes.map((scope) => cardsOf(scope, (id) => rows.get(scope)?.[0]?.find(id)));
  const all = (kind: keyof (typeof found)[number]) => found.flatMap((cards) => cards[kind]);
  const groups = [
    group("stranded", "Stranded sessions", "Nothing will carry these to the default branch.", all("stranded")),
    group("disputed", "Disputed entries", "Agents are given both, until you settle it.", all("disputed")),
    group("stale", "Stale entries", "The code that these rest on has changed or is gone.", all("stale")),
    group("duplicated", "Duplicated entries", "Each pair says nearly the same.", all("duplicated")),
    group("old", "Stale by age", "Nothing speaks against these, but they are old.", all("old")),
  ].filter(Boolean);
  const lead =
    groups.length > 0
      ? element("p.lead", "Run the commands in ", element("code", name), ", then write this report again.")
      : element("p.lead", "Nothing. No session is stranded, and no entry is stale, disputed or duplicated.");
  return section("attention", "Needs attention", lead, ...groups);
}

function cardsOf(scope: ScopeReport, find: (id: string) => Row | undefined) {
  const { stranded, disputed, stale, duplicated } = attentionIn(scope);
  const pair = (ids: string[], reason: string, actions: typeof keepingOne): Card[] => {
    const [first, second] = ids.map(find);
    return first && second ? [() => entryCard([first, second], reason, actions(scope, first.entry, second.entry))] : [];
  };
  // What agents are given most often does the most harm.
  const staleCards = (isOld: boolean) =>
    stale
      .filter((entry) => Boolean(entry.isOld) === isOld)
      .sort((a, b) => (b.given?.count ?? 0) - (a.given?.count ?? 0))
      .flatMap(({ id }) => find(id) ?? [])
      .map((row) => () => entryCard([row], row.entry.staleReason, entryActions(scope, row.entry)));
  return {
    stranded: stranded.map((session) => () => strandedCard(scope, session)),
    disputed: disputed.flatMap(({ entry, by, over = "", reason }) => {
      const replaced = find(over)?.entry.text;
      return pair([entry.id, by], replaced ? `both replace “${quoted(replaced, 120)}”` : reason, disputeActions);
    }),
    stale: staleCards(false),
    duplicated: duplicated.flatMap(({ id, duplicateOf = "" }) => pair([duplicateOf, id], "", keepingOne)),
    old: staleCards(true),
  };
}

function group(kind: string, title: string, meaning: string, cards: readonly Card[]): Child {
  if (cards.length === 0) return undefined;
  const list = element("ul.cards");
  const more = paged(list, cards, kind === "old" ? 1 : CARDS_AT_FIRST, (make) => make());
  const heading = element("h3", `${title} `, element(`span.badge.${kind}`, amount(cards.length)));
  return element(`div.group.${kind}`, element("div.heading", heading, element("p", meaning)), list, more);
}

function card(subject: Child[], reason: string | undefined, actions: readonly EntryAction[]): HTMLElement {
  return element("li.card", element("div", ...subject, reason && element("p.reason", reason)), commandList(actions));
}

function entryCard(rows: readonly Row[], reason: string | undefined, actions: readonly EntryAction[]): HTMLElement {
  return card(
    rows.map((row) => entryView(row, { hasCommands: false })),
    reason,
    actions,
  );
}

function strandedCard(scope: ScopeReport, { id, goal, entries, reason }: SessionUnderWay): HTMLElement {
  const first = scope.entries.find(({ origin = -1 }) => scope.origins[origin]?.id === id);
  const about = goal ?? first?.text;
  const facts = [amount(entries, "entry", "entries"), inProject(scope, id)].map((fact) => element("span", fact));
  const subject = element("div.session", about && prose(about), element("span.facts", ...facts));
  return card([subject], reason, strandedActions(scope, id));
}
