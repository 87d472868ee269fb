import type { Env } from "../../env.js";
import { workstreamSlug } from "../../model/shared/workstream.js";
import type { StartOptions } from "../../operations/start.js";
import { workstreams } from "../../operations/workstreams.js";
import { count, quoted } from "../../text/display.js";
import { describeActiveSession } from "../../workstreams/claims.js";
import { print, prompt } from "./streams.js";

/** Lets the user pick a workstream, then an open session on it or an item. Call it only when `isInteractive()`. */
export async function pickWork(env: Env, { fresh }: StartOptions): Promise<StartOptions> {
  const { workstreams: all, last, current } = await workstreams(env);
  if (all.length === 0 || (current && !fresh)) return {};
  const labels = all.map(
    ({ slug, items }) => `${slug} (${count(items.filter(({ done }) => !done).length, "open item")})`,
  );
  const answer = await pick(labels, `Workstream: a number, a new name, or - for none [${last ?? "-"}]: `);
  const name = typeof answer === "number" ? all[answer]?.slug : answer || last;
  if (!name || name === "-") return {};
  const workstream = workstreamSlug(name);
  const { items = [], active = [] } = all.find(({ slug }) => slug === workstream) ?? {};

  const asksToResume = active.length > 0 && !fresh;
  if (asksToResume) {
    const sessions = active.map((claim) => describeActiveSession(claim, env.now()));
    const resumed = await pick(sessions, "Session to resume: a number, or nothing to start fresh: ");
    if (typeof resumed === "number") return { resume: active[resumed]?.session };
  }
  const open = items.filter(({ done }) => !done).map(({ text }) => text);
  const item = await pick(open, "Item: a number, a new item, or nothing: ");
  return { workstream, item: typeof item === "number" ? open[item] : item || undefined, fresh: fresh || asksToResume };
}

/** The index of the choice whose number was typed, else the text that was. */
async function pick(choices: readonly string[], question: string): Promise<number | string> {
  print(process.stderr, choices.map((choice, index) => `  ${index + 1}. ${quoted(choice)}`).join("\n"));
  for (;;) {
    const answer = await prompt(question);
    if (!/^\d+$/.test(answer)) return answer;
    if (choices[Number(answer) - 1] !== undefined) return Number(answer) - 1;
  }
}
