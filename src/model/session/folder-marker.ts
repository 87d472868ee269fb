import { readLeniently } from "../../markdown/front-matter.js";
import { ISO_TIME } from "../../text/time.js";
import { ACTIVE_FOLDER } from "../layout.js";
import { readFolderSessionId } from "../naming.js";

/**
 * The keys of a marker in a folder's `sessions/`, where other tools write too. Their markers have no state, need not be
 * valid YAML and may have no front matter at all, so the file's place and name fill the gaps.
 */
export function folderMarkerKeys(source: string, id: string, path: string): Record<string, unknown> {
  const keys = readLeniently(source, "open_item_summary");
  const named = readFolderSessionId(id);
  const time = (key: string) => (typeof keys[key] === "string" && ISO_TIME.test(keys[key]) ? keys[key] : undefined);
  // A tool that closes a session only moves its file.
  const closedState = keys.state === "abandoned" ? "abandoned" : "finalized";
  return {
    ...keys,
    session_id: id,
    state: path.startsWith(`${ACTIVE_FOLDER}/`) ? keys.state || "open" : closedState,
    started_at: time("started_at") ?? named.time,
    resumed_at: time("resumed_at"),
    workstream_slug: keys.workstream_slug || named.workstream,
    agent_session_ids: keys.agent_session_ids || keys.cc_session_id,
  };
}
