import { callerFrom } from "../agents/caller.js";
import { MemnyxError } from "../errors.js";
import type { Identity } from "../model/roster.js";
import type { Session } from "../model/session/session.js";
import type { Scope } from "../project/scope.js";
import { withParsedText } from "../sessions/save.js";
import { FileReader } from "../sources/reading/file-reader.js";
import { identityOf } from "./identity.js";

// Authority is a convention between agents that name themselves. It guards against habit, not against an adversary.

/** The exporter whose session this is, if it is one's. A successor that names nobody is its predecessor's agent's. */
export async function exporterOf(scope: Scope, session: Session): Promise<Identity | undefined> {
  const seen = new Set<string>();
  for (let one: Session | undefined = session; one && !seen.has(one.id); one = predecessorOf(scope, one)) {
    seen.add(one.id);
    const identity = await identityNamed(scope, one.marker.agent);
    if (identity.roster) return identity.authority === "exporter" ? identity : undefined;
  }
  return undefined;
}

/** Throws if the one who asks is an exporter: by the name given, else by the calling agent's session or name. */
export async function requireWriter(scope: Scope, name: string | undefined): Promise<void> {
  const caller = callerFrom(scope.env.variables);
  const bound = name
    ? undefined
    : scope.journal.live().findLast(({ callers }) => callers.includes(caller?.sessionId ?? ""));
  const identity =
    (bound && (await exporterOf(scope, withParsedText(scope, bound).session))) ??
    (await identityNamed(scope, name ?? caller?.agent));
  if (identity.authority === "writer") return;
  const message = `${identity.name} is an exporter in ${identity.roster}, and only a writer folds.`;
  throw new MemnyxError("not-allowed", message, "Leave it to a writer. Readers see entries that are not folded too.");
}

function identityNamed({ here }: Scope, name: string | undefined): Promise<Identity> {
  return identityOf(new FileReader(), here.root, name);
}

function predecessorOf(scope: Scope, { marker }: Session): Session | undefined {
  const record = marker.follows ? scope.journal.get(marker.follows) : undefined;
  return record && withParsedText(scope, record).session;
}
