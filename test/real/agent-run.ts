import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../support/sandbox.js";
import { AGENTS } from "./agent-programs.js";
import { requireIsolation } from "./isolation.js";
import { ScriptedModel } from "./scripted-model.js";

const PATIENCE_MS = 400_000;

/**
 * Runs a real agent once in `project`, against a script. `main` and `subagent` are the last request of each, which has
 * its whole conversation, and `requests` are all of them.
 */
export async function runAgent(id, project, { prompt = "Go on", flags, cwd = project.path, variables, ...script }) {
  requireIsolation();
  const { sandbox } = project;
  const model = new ScriptedModel(script);
  await model.start();
  const settings = AGENTS[id].settings({ home: sandbox.folder("home"), project, url: model.url });
  const env = {
    ...sandbox.variables,
    ...settings,
    TMPDIR: sandbox.folder("tmp").path,
    SHELL: "/bin/bash",
    PWD: cwd,
    ...variables,
  };
  const log = openSync(join(sandbox.root, "agent.log"), "w");
  try {
    const options = { cwd, env, stdio: ["ignore", log, log], timeout: PATIENCE_MS };
    const [status] = await once(spawn(process.env[`AGENT_${id}`], AGENTS[id].args(prompt, flags), options), "exit");
    if (status !== 0)
      throw new Error(`${id} exited with ${status}:\n${sandbox.folder(".").read("agent.log").slice(-3000)}`);
  } finally {
    closeSync(log);
    model.stop();
  }
  const { requests } = model;
  return { requests, main: requests.main.at(-1)?.text ?? "", subagent: requests.subagent.at(-1)?.text ?? "" };
}

/** With RECORD_PAYLOADS, keeps what the hooks are sent. The function that it returns writes that as a fixture. */
export function recordPayloads(id, project) {
  if (!process.env.RECORD_PAYLOADS) return () => {};
  const kept = project.sandbox.folder("payloads");
  const run = `sh ${project.file(".git/memnyx/runtime/hooks/run")} "$@"`;
  project.sandbox.program("recording", `[ "$1" = hook ] || exec ${run}\ntee "${kept.path}/$(date +%s%N) $2" | ${run}`);
  project.git("config", "alias.memnyx", "!recording");
  return () => {
    const lines = readdirSync(kept.path)
      .sort()
      .map((name) => {
        const text = kept.read(name).replaceAll(project.path, "/project").replaceAll(project.sandbox.root, "");
        const payload = JSON.parse(text.replaceAll(/(?<=\/projects\/)-[^/]+/g, "-project"));
        return `${JSON.stringify({ hook: name.split(" ")[1], payload })}\n`;
      });
    const folder = join(PROJECT, "test/fixtures/agents");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${id}.jsonl`), lines.join(""));
  };
}
