import { once } from "node:events";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { doctor } from "../../src/index.js";
import { CLI } from "../support/sandbox.js";
import { existingWorkspace } from "../support/workspace.js";

const node = (script) => ({ command: process.execPath, args: ["-e", script] });
const MEMNYX = { command: process.execPath, args: [CLI, "mcp"] };
const leavesTrace = (name) => node(`require("fs").writeFileSync(${JSON.stringify(name)}, "")`);

/** An MCP server on this machine that wants a token, and that never answers under /hang. */
async function loopbackServer() {
  let events: SSEServerTransport;
  const http = createServer(async (request, response) => {
    if (request.url === "/hang") return;
    if (request.url === "/moved") return void response.writeHead(307, { location: "/mcp" }).end();
    if (request.headers.authorization !== "Bearer right")
      return void response.writeHead(401).end(request.headers.authorization);
    const server = new McpServer({ name: "test", version: "1" });
    server.registerTool("search", {}, () => ({ content: [] }));
    if (request.url === "/sse") {
      events = new SSEServerTransport("/messages", response);
      return server.connect(events);
    }
    if (request.url.startsWith("/messages")) return events.handlePostMessage(request, response);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void http.close().closeAllConnections());
  return `http://127.0.0.1:${http.address().port}`;
}

test("stdio servers are started only by --mcp, and only this folder's", () => {
  const { sandbox, top, shop } = existingWorkspace(["shop", "blog"]);
  const trace = (name) => leavesTrace(`${sandbox.root}/${name}`);
  top.write(
    ".mcp.json",
    JSON.stringify({ mcpServers: { memory: MEMNYX, quits: trace("quits"), refused: trace("refused") } }),
  );
  top.write(".claude/settings.local.json", '{"disabledMcpjsonServers": ["refused"]}');
  top.write("projects/blog/.mcp.json", JSON.stringify({ mcpServers: { other: trace("other") } }));
  sandbox.folder("home").write(".claude.json", JSON.stringify({ mcpServers: { users: trace("users") } }));
  shop.write(
    ".codex/config.toml",
    '[mcp_servers.absent]\ncommand = "no-such-program"\n[mcp_servers.off]\ncommand = "x"\nenabled = false\n',
  );
  const started = () => ["quits", "refused", "other", "users"].filter((name) => sandbox.folder(".").has(name));

  expect(shop.memnyx("start").stdout).toContain("MCP servers: absent, memory, quits, users (user-wide).");
  shop.memnyx("doctor");
  expect(started()).toEqual([]);
  const { status, stdout } = shop.memnyx("doctor", "--mcp", "--timeout", "30");
  expect(status).toBe(1);
  expect(stdout).toMatch(/MCP server memory: connected, \d+ tools \(brief, recall/);
  expect(stdout).toContain("MCP server absent: its command was not found");
  expect(stdout).toContain("MCP server quits: failed");
  expect(started()).toEqual(["quits"]);
});

test("a server that hangs is ended at the time limit", async () => {
  const { top } = existingWorkspace();
  const hangs = { command: "sh", args: ["-c", "echo $$ > pid; exec sleep 600"] };
  top.write(".mcp.json", JSON.stringify({ mcpServers: { hangs } }));
  const { findings } = await doctor(top.env, { mcp: true, timeoutSeconds: 1 });
  expect(findings).toMatchObject([{ rule: "mcp-timed-out", severity: "error" }]);
  await expect.poll(() => top.run("sh", ["-c", 'kill -0 "$(cat pid)"']).status, { timeout: 10_000 }).not.toBe(0);
});

test("HTTP servers get their headers, and what goes wrong is said without them", async () => {
  const { top } = existingWorkspace();
  const base = await loopbackServer();
  const at = (path, token) => ({
    type: "http",
    url: `${base}${path}`,
    headers: { Authorization: `Bearer \${${token}}` },
  });
  const mcpServers = {
    good: at("/mcp", "GOOD"),
    refused: at("/mcp", "UNSET:-wrong-value"),
    unset: at("/mcp", "UNSET"),
    moved: at("/moved", "GOOD"),
    hangs: at("/hang", "GOOD"),
  };
  top.write(".mcp.json", JSON.stringify({ mcpServers }));
  const events = { url: `${base}/sse`, headers: { Authorization: "Bearer $GOOD" } };
  top.write(".gemini/settings.json", JSON.stringify({ mcpServers: { events } }));
  top.write(".codex/config.toml", `[mcp_servers.bearer]\nurl = "${base}/mcp"\nbearer_token_env_var = "GOOD"\n`);
  top.write(".cursor/mcp.json", "{ broken");
  const result = await doctor(top.envWith({ variables: { GOOD: "right" } }), { mcp: true, timeoutSeconds: 3 });
  expect(result.servers).toMatchObject([
    { status: "connected", tools: ["search"] },
    { status: "failed", cause: "it answered with HTTP 401" },
    { status: "failed", cause: "$UNSET is not set" },
    { status: "failed" },
    { status: "timed-out" },
    { name: "bearer", tools: ["search"] },
    { name: "events", tools: ["search"] },
  ]);
  expect(result.findings[0].message).toMatch(/mcp\.json:\d+ is not valid JSON/);
  expect(JSON.stringify(result)).not.toContain("wrong-value");
});

test("a time limit that is too long for a timer does not end at once", async () => {
  const { top } = existingWorkspace();
  top.write(".mcp.json", JSON.stringify({ mcpServers: { memory: MEMNYX } }));
  const { servers } = await doctor(top.env, { mcp: true, timeoutSeconds: 99_999_999 });
  expect(servers).toMatchObject([{ status: "connected" }]);
});
