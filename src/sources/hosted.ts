import type { SourceContents } from "../search/catalog/source-contents.js";
import { isApproved } from "../store/approval.js";
import { shellWord } from "../text/shell.js";
import type { Source } from "./all.js";
import type { Reading } from "./reading/reading.js";

const IDS_KEPT = 2000;
/** The request must have an intent, and this is the one that such servers are sent when there is none. */
const NO_INTENT = "general session";

/** The hosted knowledge base that the config names, asked about `intent`. Whatever goes wrong is only a warning. */
export function hostedMemory(intent: string | undefined, agent: string | undefined): Source {
  return async (reading) => {
    const { config, stateDir, env, here, cache, apply } = reading.scope;
    const { hosted } = config.sources;
    if (!hosted) return { entries: [] };
    if (!isApproved(stateDir, hosted)) {
      const how = `If you trust it with your intents and with $${hosted.tokenVariable}, run \`git memnyx sources --approve ${shellWord(hosted.url)}\`.`;
      return localOnly("was not asked, as this clone's user has not approved it", how);
    }
    const token = env.variables[hosted.tokenVariable]?.trim() || undefined;
    const { askHostedKb } = await import("../forge/hosted-kb.js");
    const request = { ...hosted, token, intent: intent ?? NO_INTENT, agent: agent ?? "agent" };
    const reply = await apply(() => askHostedKb(request));
    if (!reply) return { entries: [] };
    if ("failure" in reply)
      return localOnly(`${reply.failure}${token ? "" : ` ($${hosted.tokenVariable} is not set)`}`);

    const { toEntries } = await import("./hosted-entries.js");
    const entries = toEntries(reply.entries, { path: new URL(hosted.url).host, root: here.root });
    const ids = [...new Set([...entries.map((entry) => entry.id), ...hostedIds(reading)])].slice(0, IDS_KEPT);
    cache.writeValue("hosted-ids.json", ids);
    return { entries };
  };
}

/** The advice is for the user, and stays out of the brief: an agent would follow it. */
function localOnly(cause: string, advice?: string): SourceContents {
  const notice = `Local memory only: the hosted knowledge base ${cause}.`;
  return { entries: [], warnings: [advice ? `${notice} ${advice}` : notice], notices: [notice] };
}

/** The ids that the hosted knowledge base has answered with, so that an entry can refer to one without the network. */
export function hostedIds({ scope }: Reading): string[] {
  return scope.cache.readValue("hosted-ids.json") ?? [];
}
