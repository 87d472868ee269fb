import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { keysOf } from "../agents/json-values.js";
import { type ConfiguredServer, configuredServers } from "../agents/mcp-servers.js";
import type { McpSettings } from "../agents/profiles/profile.js";
import { VERSION } from "../build-info.js";
import type { Env } from "../env.js";
import { type MemnyxError, systemCode } from "../errors.js";
import { withoutRepositoryVariables } from "../git/run.js";
import { anyHoldsSecret } from "../model/secrets.js";
import { quoted } from "../text/display.js";
import { timerFor } from "../text/time.js";

export interface ServerHealth {
  name: string;
  /** The settings file that names it. */
  file: string;
  status: "connected" | "failed" | "timed-out";
  tools: string[];
  /** Why it is not connected. */
  cause: string | null;
}

// `${NAME}`, `${NAME:-default}` and `${env:NAME}`.
const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]{0,4096}))?\}/g;

/**
 * Starts or calls each server that is configured for these folders, all at once, and lists its tools. A branch may
 * have supplied the commands and addresses, so only the user's explicit request may lead here.
 */
export async function probeServers(
  env: Env,
  folders: readonly string[],
  seconds: number,
): Promise<{ servers: ServerHealth[]; problems: MemnyxError[] }> {
  const { servers, problems } = await configuredServers(folders, env.variables);
  // Several agents often name the same server.
  const keyOf = ({ name, definition }: ConfiguredServer) => JSON.stringify([name, definition]);
  const own = servers.filter(({ isUserWide }) => !isUserWide);
  const distinct = own.filter((server) => own.find((other) => keyOf(other) === keyOf(server)) === server);
  return { servers: await Promise.all(distinct.map((server) => probe(env, server, seconds))), problems };
}

async function probe(env: Env, server: ConfiguredServer, seconds: number): Promise<ServerHealth> {
  const client = new Client({ name: "memnyx-doctor", version: VERSION });
  const health = { name: server.name, file: server.file, tools: [] };
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<undefined>((expire) => {
    timer = setTimeout(() => expire(undefined), timerFor(seconds * 1000));
  });
  try {
    const tools = await Promise.race([listTools(client, transportFor(env, server), seconds), deadline]);
    if (tools) return { ...health, status: "connected", tools, cause: null };
    return { ...health, status: "timed-out", cause: `it gave no answer in ${seconds} s` };
  } catch (error) {
    return { ...health, status: "failed", cause: await causeOf(error) };
  } finally {
    clearTimeout(timer);
    await client.close();
  }
}

async function listTools(client: Client, transport: Transport, seconds: number): Promise<string[]> {
  // Our own deadline comes first, and covers connecting too.
  const options = { timeout: timerFor((seconds + 1) * 1000) };
  await client.connect(transport, options);
  const names: string[] = [];
  if (!client.getServerCapabilities()?.tools) return names;
  let cursor: string | undefined;
  do {
    const page = await client.listTools({ cursor }, options);
    names.push(...page.tools.map(({ name }) => name));
    cursor = page.nextCursor;
  } while (cursor);
  return names;
}

function transportFor(env: Env, { definition: written, folder, profile: { mcp } }: ConfiguredServer): Transport {
  const definition = { ...written, ...mcp.standardKeys?.(written) };
  const inherited = withoutRepositoryVariables(env.variables);
  const variables: Env["variables"] = { ...inherited, ...(mcp.folderVariable && { [mcp.folderVariable]: folder }) };
  const expand = (value: unknown) => expanded(String(value), mcp, variables);
  const expandAll = (table: unknown) =>
    Object.fromEntries(Object.entries(keysOf(table)).map(([key, value]) => [key, expand(value)]));

  const { command, args = [], cwd = ".", type, url, tokenVariable: token } = definition;
  if (typeof command === "string") {
    const set = Object.entries(inherited).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
    return new StdioClientTransport({
      command: expand(command),
      args: [args].flat().map(expand),
      env: { ...Object.fromEntries(set), ...expandAll(definition.env) },
      cwd: resolve(folder, expand(cwd)),
      // What a server logs may hold its secrets.
      stderr: "ignore",
    });
  }
  if (typeof url !== "string") throw new Error("its settings have neither a command nor a url");
  const address = expand(url);
  if (!/^https?:\/\/[^@/]+(\/|$)/i.test(address) || !URL.canParse(address))
    throw new Error("its url is not a plain http or https one");
  const bearer: Record<string, string> =
    typeof token === "string" ? { Authorization: `Bearer ${variables[token] ?? unset(token)}` } : {};
  const headers = { ...expandAll(definition.headers), ...bearer };
  // A redirect would take the headers to a host that the settings do not name.
  const options = {
    requestInit: { headers },
    fetch: (to: string | URL, init?: RequestInit) => fetch(to, { ...init, redirect: "error" }),
  };
  const isEventStream = type === "sse" || (type === undefined && /\/sse\/?$/.test(new URL(address).pathname));
  return new (isEventStream ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(address), options);
}

function expanded(text: string, { expands }: McpSettings, variables: Env["variables"]): string {
  if (!expands) return text;
  const braced = expands === "braced-and-bare" ? text.replaceAll(/\$(\w+)/g, (_, name: string) => `\${${name}}`) : text;
  return braced.replaceAll(
    VARIABLE,
    (_, name: string, fallback?: string) => variables[name] || (fallback ?? variables[name] ?? unset(name)),
  );
}

function unset(name: string): never {
  throw new Error(`$${name} is not set`);
}

async function causeOf(error: unknown): Promise<string> {
  if (systemCode(error) === "ENOENT") return "its command was not found";
  if (!(error instanceof Error)) return "it failed";
  // The body of an HTTP error may repeat the request's headers.
  if ("code" in error && typeof error.code === "number" && error.code >= 300)
    return `it answered with HTTP ${error.code}`;
  const message = error.cause instanceof Error ? `${error.message}: ${error.cause.message}` : error.message;
  return (await anyHoldsSecret([message], [])) ? "it failed, with a message that holds a secret" : quoted(message, 200);
}
