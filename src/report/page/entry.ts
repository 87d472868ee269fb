import type { CitationVerdict } from "../../freshness/verdicts.js";
import { entryActions } from "../actions.js";
import { commandList } from "./commands.js";
import { amount, type Child, element, paged, prose } from "./dom.js";
import { type Row, STATES } from "./rows.js";

/** One entry, which opens to show all that is known of it. That part is made only when it is opened. */
export function entryView(row: Row, { hasCommands = true } = {}): HTMLElement {
  const { entry, scope, states } = row;
  const facts = element(
    "span.facts",
    element("span.kind", entry.kind),
    ...states.map((state) => state !== "current" && element(`span.badge.${state}`, STATES[state])),
    ...[scope.project, entry.date, entry.id].map((fact) => fact && element("span", fact)),
  );
  const view = element(
    entry.retired ? "details.entry.retired" : "details.entry",
    element("summary", prose(entry.text, entry.titleLength), facts),
  );
  function fill(): void {
    const actions = hasCommands ? entryActions(scope, entry) : [];
    view.append(element("div.about", factList(row), actions.length > 0 && commandList(actions)));
  }
  view.addEventListener("toggle", fill, { once: true });
  return view;
}

function factList(row: Row): HTMLElement {
  const { entry, scope } = row;
  const { given, delivery } = entry;
  const session = scope.origins[entry.origin ?? -1];
  const { branch, agent, landing } = session ?? {};
  const facts: Record<string, Child[]> = {
    Reason: [entry.why && prose(entry.why)],
    Stale: [entry.staleReason],
    Disputed: (entry.disputes ?? []).map(({ reason }) => reason),
    Repeats: [entry.duplicateOf && prose(row.find(entry.duplicateOf)?.entry.text ?? entry.duplicateOf)],
    Citations: (entry.citations ?? []).map(citationView),
    Evidence: (entry.evidence ?? []).map((piece) => element("code", piece)),
    Confirmed: [entry.isConfirmed && entry.date],
    Session: [
      session && element("span", element("code", session.id), branch && ` on ${branch}`, agent && `, by ${agent}`),
    ],
    "Pull request": [session && (session.pullRequest ?? "None is known")],
    Landed: [landing && element("span", `${landing.date} in `, element("code", landing.commit), ` ${landing.subject}`)],
    Delivery: [delivery !== "landed" && delivery],
    Source: [entry.place ? element("code", entry.place) : entry.source],
    History: [historyView(row)],
    Given: [given ? `${amount(given.count, "time")} in this clone, last on ${given.last}` : "Never in this clone"],
  };
  const list = element("dl");
  for (const [name, all] of Object.entries(facts)) {
    const values = all.filter(Boolean).map((value) => element("dd", value));
    if (values.length > 0) list.append(element("dt", name), ...values);
  }
  return list;
}

const CITATION_STATES: Record<CitationVerdict["state"], string> = {
  holds: "holds",
  moved: "has moved",
  changed: "has changed",
  gone: "is gone",
  unknown: "cannot be judged in this clone",
};

function citationView({ ref, state, now }: CitationVerdict): HTMLElement {
  const verdict = element(`span.citation.${state}`, CITATION_STATES[state]);
  return element("span", element("code", ref), " ", verdict, now && ", and is now ", now && element("code", now));
}

const STEPS_AT_FIRST = 10;

function historyView({ entry, scope, find }: Row): Child {
  const steps = scope.histories[entry.history ?? -1]?.flatMap((id) => find(id)?.entry ?? []);
  if (!steps) return undefined;
  const list = element("ol.history");
  const more = paged(list, steps.toReversed(), STEPS_AT_FIRST, (step) => {
    const facts = [step.date, step.id, step.retired, step === entry && "this entry"].filter(Boolean);
    return element("li", element("span.facts", facts.join(" · ")), prose(step.text));
  });
  return element("div", list, more);
}
