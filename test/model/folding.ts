import { posix } from "node:path";
import { layoutIn } from "../../src/model/layout.js";
import { addEntries, newSession } from "../../src/model/session/session-edits.js";
import { planFold } from "../../src/model/shared/fold-plan.js";
import { DIR } from "../support/team.js";

export const layout = layoutIn(DIR);

/** A finalized session. A higher number is a later day. An entry's id is `s<number>e<index>` unless it has one. */
export function sessionOf(number, entries, marker = {}, within = layout) {
  const at = `${new Date(Date.UTC(2025, 0, 1 + number)).toISOString().slice(0, 19)}+00:00`;
  const id = `${at.slice(0, 10)}-task-abcdef`;
  const keys = { session_id: id, state: "finalized", branch: "task", started_at: at, finalized_at: at, ...marker };
  const defaults = { kind: "decision", at, evidence: [], supersedes: [], buildsOn: [] };
  const whole = entries.map((entry, index) => ({ id: `s${number}e${index}x`, ...defaults, ...entry }));
  return addEntries(newSession(keys, within.session(id)), whole);
}

/** Plans a fold over files that are kept in a map. */
export function planOver(files, sessions, options = {}) {
  const list = (folder) => [...files.keys()].filter((path) => posix.dirname(path) === folder);
  return planFold({ layout, sessions, read: (path) => files.get(path), list, forgotten: new Set(), ...options });
}

export function foldInto(files, sessions, options = {}) {
  const plan = planOver(files, sessions, options);
  for (const [path, text] of plan.files) files.set(path, text);
  return plan;
}
