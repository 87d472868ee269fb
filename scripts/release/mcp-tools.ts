import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Place } from "./place.js";

export interface Property {
  type: string | undefined;
  required: boolean;
  choices?: unknown[];
}

interface Schema {
  type?: string;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
}

/** Starts an MCP server in this folder, and stops it after the work. */
export async function withServer<Result>(
  place: Place,
  server: { command: string; args: string[] },
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = new Client({ name: "release-guard", version: "1" });
  await client.connect(new StdioClientTransport({ ...server, cwd: place.path, env: place.site.variables }));
  try {
    return await work(client);
  } finally {
    await client.close();
  }
}

/** Each tool's input properties, by paths such as `patch.items[].text`. */
export async function readMcpTools(place: Place): Promise<Record<string, Record<string, Property>>> {
  const server = { command: process.execPath, args: [place.site.cli, "mcp"] };
  const { tools } = await withServer(place, server, (client) => client.listTools());
  return Object.fromEntries(
    tools.map(({ name, inputSchema }) => [name, Object.fromEntries(propertiesBelow(inputSchema as Schema, ""))]),
  );
}

function propertiesBelow({ properties = {}, required = [], items }: Schema, path: string): [string, Property][] {
  if (items) return describe(items, `${path}[]`, false);
  return Object.entries(properties).flatMap(([name, schema]) =>
    describe(schema, path ? `${path}.${name}` : name, required.includes(name)),
  );
}

function describe(schema: Schema, path: string, required: boolean): [string, Property][] {
  const property = { type: schema.type, required, ...(schema.enum && { choices: schema.enum }) };
  return [[path, property], ...propertiesBelow(schema, path)];
}
