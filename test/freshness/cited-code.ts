import { audit, finalize, recall } from "../../src/index.js";
import { record, Team } from "../support/team.js";

export const REFRESH = `def refresh(token, clock):
    if token.expires < clock.now() + GRACE_SECONDS:
        return renew(token, attempts=3)
    return token
`;
export const SERVER = `GRACE_SECONDS = 5


${REFRESH}

def serve(port):
    return listen(port)
`;

/** A team whose default branch has src/server.py. */
export function withServer(files = {}) {
  const team = new Team();
  team.work.commit({ "src/server.py": SERVER, ...files });
  team.work.git("push", "-q");
  return team;
}

/** Does some work on a branch, finalizes it and lands it. The clone is then on the default branch again. */
export async function landWork(team, branch, doWork, how = "squash") {
  const { work } = team;
  work.git("switch", "-qc", branch);
  const result = await doWork();
  await finalize(work.env);
  work.git("push", "-q", "origin", branch);
  team.land(branch, how);
  work.git("switch", "-q", "main");
  work.git("pull", "-q");
  return result;
}

export function landEntry(team, text, ...evidence) {
  return landWork(team, `entry-${Date.now()}`, () => record(team.work, text, { evidence }));
}

export async function verdictOf(folder, id, env = folder.env) {
  const { entries } = await recall(env, { limit: 100 });
  const { stale, staleReason, citations } = entries.find((entry) => entry.id === id);
  return { stale, staleReason, citations };
}

/** Each citation as `ref state`, and where it is now. */
export async function statesOf(folder, id) {
  const { citations } = await verdictOf(folder, id);
  return citations.map(({ ref, state, now }) => [ref, state, now].filter(Boolean).join(" "));
}

export function change(folder, from, to, path = "src/server.py") {
  return folder.commit({ [path]: folder.read(path).replace(from, to) });
}

export async function auditWarnings(folder) {
  return (await audit(folder.env)).findings.filter(({ severity }) => severity !== "notice");
}
