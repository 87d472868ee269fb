import { existsSync, readFileSync } from "node:fs";
import { parse } from "yaml";

export const WORKFLOW = ".github/workflows/memnyx.yml";

const MADE_UP = { "github.server_url": "https://github.example", "github.token": "job-token" };

/** An `env` block with its expressions filled in. */
export function evaluated(env = {}, values = MADE_UP) {
  const fill = (text) => text.replaceAll(/\$\{\{ (?:secrets\.\w+ \|\| )?(\S+) \}\}/g, (_, source) => values[source]);
  return Object.fromEntries(Object.entries(env).map(([key, value]) => [key, fill(String(value))]));
}

/** Runs a job's `run` steps as the runner does, up to the first that fails. */
export function runGitHubJob(clone, name, variables, values = MADE_UP) {
  const workflow = parse(clone.read(WORKFLOW));
  const GITHUB_ENV = `${clone.path}-env`;
  let result = { status: 0, output: "" };
  for (const step of workflow.jobs[name].steps.filter(({ run }) => run)) {
    const exported = existsSync(GITHUB_ENV) ? readFileSync(GITHUB_ENV, "utf8").trim().split("\n") : [];
    const earlier = Object.fromEntries(exported.map((line) => line.split("=")));
    const declared = { ...evaluated(workflow.env, values), ...earlier, ...evaluated(step.env, values) };
    result = clone.run("bash", ["-ec", step.run], { variables: { ...variables, GITHUB_ENV, ...declared } });
    if (result.status !== 0) break;
  }
  return result;
}
