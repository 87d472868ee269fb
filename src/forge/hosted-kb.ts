import * as z from "zod/mini";
import { tryDecodeText, tryParseJson } from "../store/files.js";
import { timerFor } from "../text/time.js";

export interface HostedRequest {
  url: string;
  token: string | undefined;
  timeoutSeconds: number;
  intent: string;
  agent: string;
}

const optional = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);
const entrySchema = z.object({
  id: optional(z.union([z.string(), z.number()])),
  title: optional(z.string()),
  content: z.string(),
  category: optional(z.string()),
  decay: optional(z.string()),
  created_at: optional(z.string()),
  similarity: optional(z.number()),
  supersedes: optional(z.array(z.string())),
  builds_on: optional(z.array(z.string())),
});
const replySchema = z.union([z.object({ entries: z.array(entrySchema) }), z.array(entrySchema)]);

export type HostedEntry = z.infer<typeof entrySchema>;
export type HostedReply = { entries: HostedEntry[] } | { failure: string };

const MAX_TOKENS = 1200;
const MAX_REPLY_BYTES = 1024 * 1024;

/** Never throws. A failure completes "the knowledge base …", and holds nothing that the server or the token supplied. */
export async function askHostedKb({ url, token, timeoutSeconds, intent, agent }: HostedRequest): Promise<HostedReply> {
  const signal = AbortSignal.timeout(timerFor(timeoutSeconds * 1000));
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify({ intent, agent, max_tokens: MAX_TOKENS }),
      // The user approved this URL, and no other.
      redirect: "manual",
      signal,
    });
    if (!response.ok) {
      await response.body?.cancel();
      return { failure: `answered with HTTP status ${response.status}` };
    }
    const bytes = await readBody(response);
    return bytes ? parseReply(bytes) : { failure: "answered with more than 1 MB" };
  } catch {
    return { failure: signal.aborted ? `did not answer within ${timeoutSeconds} s` : "could not be reached" };
  }
}

async function readBody({ body }: Response): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function parseReply(bytes: Buffer): HostedReply {
  const reply = replySchema.safeParse(tryParseJson(tryDecodeText(bytes))).data;
  if (!reply) return { failure: 'did not answer with JSON of the form {"entries": [{"content": …}]}' };
  return { entries: Array.isArray(reply) ? reply : reply.entries };
}
