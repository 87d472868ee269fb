// gh cannot talk to Gitea. This turns the two calls that the fold job makes into requests to its API.
import { parseArgs } from "node:util";

const options = Object.fromEntries(
  ["head", "base", "title", "body", "json", "jq"].map((name) => [name, { type: "string" }]),
);
const { positionals, values } = parseArgs({ options, allowPositionals: true });
const { GITHUB_SERVER_URL, GITHUB_REPOSITORY, GH_TOKEN } = process.env;

async function pulls(init) {
  const headers = { authorization: `token ${GH_TOKEN}`, "content-type": "application/json" };
  const response = await fetch(`${GITHUB_SERVER_URL}/api/v1/repos/${GITHUB_REPOSITORY}/pulls`, { headers, ...init });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const command = positionals.join(" ");
if (command === "pr list") {
  console.log((await pulls()).filter(({ head, base }) => head.ref === values.head && base.ref === values.base).length);
} else if (command === "pr create") {
  console.log((await pulls({ method: "POST", body: JSON.stringify(values) })).html_url);
} else {
  throw new Error(`gh ${command} has no translation`);
}
