import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { finalize, start } from "../../src/index.js";
import { createServer } from "../../src/mcp/server.js";
import { wired } from "../support/agents.js";
import { snapshotOf } from "../support/snapshot.js";
import { record, Team, TOKEN } from "../support/team.js";

async function connect(transport, roots?) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: roots ? { roots: {} } : {} });
  if (roots) {
    const listed = () => ({ roots: roots().map(({ path }) => ({ uri: pathToFileURL(path).href })) });
    client.setRequestHandler(ListRootsRequestSchema, listed);
  }
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input });
    return { ...structuredContent, isError, prose: content[0].text };
  };
  return { client, call };
}

async function inProcess(env, { roots = undefined, isFolderFixed = false } = {}) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createServer(env, { isFolderFixed }).connect(far);
  return (await connect(near, roots)).call;
}

/** Starts the server as the agent's settings say. */
function registered(work, file, cwd = work.path) {
  const { command, args } = JSON.parse(work.read(file)).mcpServers.memnyx;
  const expanded = args.map((arg) => arg.replace(`\${workspaceFolder}`, work.path));
  return connect(new StdioClientTransport({ command, args: expanded, cwd, env: work.sandbox.variables }));
}

function onBranch() {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  return work;
}

test("the registered server carries a session from its brief to its delivery", async () => {
  const work = wired(["claude"]);
  const { client, call } = await registered(work, ".mcp.json");
  const { tools } = await client.listTools();
  const named = (isReadOnly) =>
    tools.filter((one) => one.annotations.readOnlyHint === isReadOnly).map(({ name }) => name);
  expect(named(true)).toEqual(["brief", "recall", "status"]);
  expect(named(false)).toEqual(["remember", "confirm", "checkpoint", "finalize", "reconcile"]);
  expect(tools.at(-1).inputSchema.properties.patch.properties).toHaveProperty("items");

  const { id, session, path } = await call("remember", { text: "Tokens live in a cookie", kind: "decision" });
  expect((await call("recall", { query: "cookies" })).entries).toMatchObject([{ id, source: session }]);
  expect((await call("brief", { intent: "tokens" })).prose).toContain("Tokens live in a cookie");
  await call("checkpoint", { next: "Wire the logout route" });
  expect(await call("finalize", { outcome: "Ready" })).toMatchObject({ session, delivery: "committed" });
  expect(work.git("show", `HEAD:${path}`)).toContain("Wire the logout route");
  const { sessions, prose } = await call("status");
  expect(sessions).toEqual(work.json("status").sessions);
  expect(JSON.parse(prose).sessions).toEqual(sessions);
});

test("Cursor's server finds the project though it is started in the home folder", async () => {
  const work = wired(["cursor"]);
  const { call } = await registered(work, ".cursor/mcp.json", work.sandbox.home);
  expect(work.read((await call("remember", { text: "Found" })).path)).toContain("Found");
});

test("a call that is under way when the client leaves is finished, and stdout holds only the protocol", () => {
  const work = wired(["claude"]);
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const input = [
    { id: 1, method: "initialize", params: hello },
    { id: 2, method: "tools/call", params: { name: "remember", arguments: { text: "Last words" } } },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const { status, stdout } = work.run("git", ["memnyx", "mcp", "--json"], { input: `not JSON\n${input.join("")}` });
  const replies = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([status, ...replies.map(({ id }) => id)]).toEqual([0, 1, 2]);
  expect(work.read(replies[1].result.structuredContent.path)).toContain("Last words");
});

test("calls made at once are all recorded, in one session", async () => {
  const work = onBranch();
  const call = await inProcess(work.env);
  const results = await Promise.all(Array.from({ length: 8 }, (_, n) => call("remember", { text: `Entry ${n}` })));
  for (const { id } of results) expect(work.read(results[0].path)).toContain(id);
});

test("bad input is an error that names its cause, writes nothing, and leaves the server running", async () => {
  const work = onBranch();
  const call = await inProcess(work.env);
  const refusals = [
    [{ text: "Mine", privat: true }, /privat/],
    [{ text: "Mine", kind: "rumour" }, /kind/],
    [{ text: " " }, /no text/],
    [{ text: "Mine", cwd: "src" }, /absolute path/],
    [{ text: "Mine", cwd: work.sandbox.home }, /not in the work tree/],
    [{ text: `The key is ${TOKEN}` }, /secret|token/i],
  ];
  for (const [input, cause] of refusals) {
    const refusal = await call("remember", input);
    expect(refusal).toMatchObject({ isError: true, prose: expect.stringMatching(cause) });
    expect(JSON.stringify(refusal)).not.toContain(TOKEN);
  }
  expect((await call("status")).sessions).toEqual([]);
});

test("the session id that the server inherited steers no entry", async () => {
  const work = onBranch();
  const stale = work.envWith({ variables: { CLAUDE_CODE_SESSION_ID: "before-clear" } });
  await start(stale);
  const { session } = await start(work.envWith({ variables: { CLAUDE_CODE_SESSION_ID: "after" } }), { fresh: true });
  const call = await inProcess(stale);
  expect((await call("remember", { text: "Whose?" })).error.code).toBe("ambiguous");
  const { path } = await call("remember", { text: "Mine", session });
  expect(work.read(path)).toContain("Mine");
  expect(work.read(path)).not.toContain("before-clear");
});

test("the server follows the agent to a worktree by `cwd` or by its roots, and says when it had to guess", async () => {
  const work = onBranch();
  const tree = work.worktree("moved");
  let root = work;
  const call = await inProcess(work.env, { roots: () => [root] });
  const guessed = await call("remember", { text: "Guessed" });
  expect(guessed.warnings).toEqual([expect.stringContaining(`acted in ${work.path}, on feat`)]);
  const told = await call("remember", { text: "Told", cwd: tree.path });
  expect(told).toMatchObject({ session: expect.stringContaining("moved"), warnings: [] });
  root = tree;
  expect((await call("remember", { text: "Followed" })).session).toBe(told.session);
  const fixed = await inProcess(work.env, { roots: () => [tree], isFolderFixed: true });
  expect((await fixed("remember", { text: "Stayed" })).session).toBe(guessed.session);
});

test("reconcile shows the diff, and writes only when told to, even what the command writes unasked", async () => {
  const work = onBranch();
  const call = await inProcess(work.env);
  await call("reconcile", { file: "PROJECT_MEMORY.md", yes: true });
  const input = { file: "PROJECT_MEMORY.md", patch: { items: [{ text: "Add rate limits to the login route" }] } };
  const before = snapshotOf(work);
  const diff = expect.stringMatching(/^\+.*Add rate limits/m);
  expect((await call("reconcile", input)).files).toMatchObject([{ outcome: "proposed", diff }]);
  expect((await call("reconcile", { patch: { items: [{ txt: "Typo" }] }, yes: true })).prose).toMatch(/txt/);
  expect(snapshotOf(work)).toEqual(before);
  expect((await call("reconcile", { ...input, yes: true })).files).toMatchObject([{ outcome: "written" }]);
  expect(work.read("PROJECT_MEMORY.md")).toContain("Add rate limits");
});

test("calls that are in flight together run in the order they were sent", async () => {
  const work = onBranch();
  const call = await inProcess(work.env);
  const results = await Promise.all([
    call("remember", { text: "First" }),
    call("finalize"),
    call("finalize"),
    call("remember", { text: "Second" }),
    call("finalize"),
    call("status"),
  ]);
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  expect(results[5].sessions).toMatchObject(Array(2).fill({ entries: 1, delivery: "committed" }));
});

test("remember amends an entry when its words come again with what they supersede", async () => {
  const work = onBranch();
  const call = await inProcess(work.env);
  const old = await call("remember", { text: "Access tokens expire after 15 minutes", kind: "decision" });
  const text = "Access tokens expire after 30 minutes";
  const first = await call("remember", { text, kind: "decision", why: "Support asked" });
  expect(first.related).toMatchObject([{ id: old.id }]);
  expect(await call("remember", { text, supersedes: [old.id] })).toMatchObject({
    id: first.id,
    kind: "decision",
    amended: true,
    related: [],
  });
  expect((await call("recall", { query: "tokens" })).entries).toMatchObject([{ id: first.id, why: "Support asked" }]);
});

test("recall gives what a teammate has pushed only with `remote`", async () => {
  const team = new Team();
  const teammate = team.sandbox.clone(team.remote, "teammate");
  teammate.git("switch", "-qc", "cache");
  const { id } = await record(teammate, "Use Valkey");
  await finalize(teammate.env);
  teammate.git("push", "-q", "origin", "cache");
  team.work.git("fetch", "-q");
  const call = await inProcess(team.work.env);
  expect((await call("recall", { query: "valkey" })).entries).toEqual([]);
  const { entries, prose } = await call("recall", { query: "valkey", remote: true });
  expect(entries).toMatchObject([{ id }]);
  expect(prose).toContain("origin/cache");
});
