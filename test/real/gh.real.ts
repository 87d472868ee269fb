import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/sandbox.js";
import { Team } from "../support/team.js";
import { requireIsolation } from "./isolation.js";

// gh ends with status 1 for "no pull request", for "not on GitHub" and for a failure, and only its words tell which.
// So these tests ask the real gh, which asks a stand-in for GitHub's API.

/** A pushed branch with an entry. `answer` gives the API's status and its pull requests. */
async function onGitHub(answer, { url = "https://github.com/acme/shop.git", token = "made-up" } = {}) {
  requireIsolation();
  const { work, sandbox } = new Team();
  work.git("switch", "-qc", "feat");
  work.commit({ "a.js": "a\n" });
  work.git("push", "-qu", "origin", "feat");
  work.memnyx("remember", "Anything");
  work.git("remote", "set-url", "origin", url);

  const server = createServer(async (request, response) => {
    const { variables } = await json(request);
    const { status = 200, nodes = [] } = answer(variables, work);
    response.writeHead(status, { "content-type": "application/json" });
    response.end(
      JSON.stringify({ data: { repository: { pullRequests: { nodes }, defaultBranchRef: { name: "main" } } } }),
    );
  });
  const socket = sandbox.folder("api").file("socket");
  await once(server.listen(socket), "listening");
  onTestFinished(() => server.close());
  sandbox.folder("home").write(".config/gh/config.yml", `version: "1"\nhttp_unix_socket: ${socket}\n`);
  sandbox.program("gh", `GH_TOKEN=${token} exec '${process.env.GH}' "$@"`);

  const memnyx = async (command) =>
    JSON.parse((await work.start(process.execPath, [CLI, "--json", command]).done).stdout);
  const doctorsWord = async () =>
    (await memnyx("doctor")).findings.find(({ rule }) => rule === "gh-unavailable")?.message;
  return { memnyx, doctorsWord };
}

const pullRequest = (state) => (variables, work) => ({
  nodes: [
    {
      number: 7,
      state,
      body: "Closes #42",
      headRefName: variables.headRefName,
      headRefOid: work.git("rev-parse", "origin/feat"),
      headRepositoryOwner: { login: "acme" },
    },
  ],
});

test("an open pull request gives its number", async () => {
  const { memnyx } = await onGitHub(pullRequest("OPEN"));
  expect(await memnyx("finalize")).toMatchObject({ pr: 7, delivery: "committed", warnings: [] });
});

test("a merged pull request shows that later memory is stranded", async () => {
  const { memnyx } = await onGitHub(pullRequest("MERGED"));
  expect(await memnyx("finalize")).toMatchObject({ delivery: "stranded" });
});

test("a branch with no pull request is no fault", async () => {
  const { memnyx, doctorsWord } = await onGitHub(() => ({}));
  expect(await memnyx("finalize")).toMatchObject({ pr: null, warnings: [] });
  expect(await doctorsWord()).toBeUndefined();
});

test("a failing API is a warning", async () => {
  const { memnyx } = await onGitHub(() => ({ status: 502 }));
  expect((await memnyx("finalize")).warnings).toEqual([expect.stringContaining("gh failed")]);
});

test.each([
  ["is logged out", { token: "" }],
  ["finds no remote on GitHub", { url: "https://git.example.invalid/acme/shop.git" }],
])("that gh %s is mentioned by doctor alone", async (reason, options) => {
  const { memnyx, doctorsWord } = await onGitHub(pullRequest("OPEN"), options);
  expect(await memnyx("finalize")).toMatchObject({ pr: null, warnings: [] });
  expect(await doctorsWord()).toContain(`gh ${reason}`);
});
