import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { brief, recall, sources } from "../../src/index.js";
import { record, Team } from "../support/team.js";

const ENTRY = { id: "kb-7", title: "Refunds", content: "They take 5 days", category: "decision", similarity: 0.9 };

async function hostedProject() {
  const kb = { requests: [], answer: (response) => response.end(JSON.stringify({ entries: [ENTRY] })) };
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    kb.requests.push({ method: request.method, url: request.url, token: request.headers.authorization, body });
    kb.answer(response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/read`;
  const { work } = new Team();
  const configure = (hosted) => work.write(".memnyxrc", JSON.stringify({ sources: { hosted: { url, ...hosted } } }));
  configure({});
  await record(work, "A local decision");
  return { kb, url, work, configure, env: work.envWith({ variables: { MEMNYX_KB_TOKEN: "t0ken", OTHER: "x" } }) };
}

test("nothing is sent until this clone approves the URL and the token's variable", async () => {
  const { kb, url, work, env, configure } = await hostedProject();
  expect((await brief(env)).warnings).toEqual([expect.stringContaining(`git memnyx sources --approve ${url}`)]);
  await expect(sources(env, { approve: `${url}/other` })).rejects.toMatchObject({ code: "usage" });
  await sources(env, { approve: url, dryRun: true });
  await recall(env, { query: "money" });
  expect(kb.requests).toEqual([]);

  expect(work.memnyx("sources", "--approve", url).stdout).toContain(": approved in this clone");
  const { text } = await brief(env, { intent: "money back", agent: "Ada" });
  expect(text).toMatch(/- decision: Refunds: They take 5 days \(kb-7; 127\.0\.0\.1:\d+; hosted\)/);
  const body = { intent: "money back", agent: "Ada", max_tokens: 1200 };
  expect(kb.requests).toEqual([{ method: "POST", url: "/read", token: "Bearer t0ken", body }]);
  expect((await recall(env, { query: "money" })).entries).toMatchObject([{ id: "kb-7", delivery: null }]);
  await record(work, "Refunds are instant", { supersedes: ["kb-7"] });
  expect((await brief(env)).text).not.toContain("5 days");

  kb.requests.length = 0;
  for (const change of [{ url: `${url}2` }, { tokenVariable: "OTHER" }]) {
    configure(change);
    await brief(env);
  }
  configure({});
  await sources(env, { revoke: true });
  await brief(env);
  expect(kb.requests).toEqual([]);
  configure({ url: url.replace("//", "//user:word@") });
  await expect(sources(env, { approve: url.replace("//", "//user:word@") })).rejects.toMatchObject({
    code: "bad-config",
  });
});

test("a server that hangs, fails, redirects or talks nonsense leaves the local brief, with a notice", async () => {
  const { kb, url, env, configure } = await hostedProject();
  await sources(env, { approve: url });
  const answers = {
    "HTTP status 500": (response) => response.writeHead(500).end(),
    "HTTP status 307": (response) => response.writeHead(307, { location: "/elsewhere" }).end(),
    "did not answer with JSON": (response) => response.end('{"entries": [7]}'),
    "more than 1 MB": (response) => response.end("x".repeat(2_000_000)),
    "could not be reached": (response) => response.destroy(),
    "within 0.3 s": (response) => response.write("{"),
  };
  for (const [notice, answer] of Object.entries(answers)) {
    kb.answer = answer;
    configure({ timeoutSeconds: notice.startsWith("within") ? 0.3 : 30 });
    const { text } = await brief(env);
    expect(text).toContain("A local decision");
    expect(text).toContain(notice);
  }
  expect(new Set(kb.requests.map((request) => request.url))).toEqual(new Set(["/read"]));
});

test("with no goal, the intent is the branch's name, and nothing that the branch contains", async () => {
  const { kb, url, work, env } = await hostedProject();
  await sources(env, { approve: url });
  await brief(env);
  work.git("switch", "-qc", "ada/fix-rotate-tokens");
  work.commit({ "src/merger.js": "1" }, "Prepare the merger");
  await brief(env);
  expect(kb.requests.map(({ body }) => body.intent)).toEqual(["general session", "rotate tokens"]);
});
