import { writeSync } from "node:fs";

// The entry point of the shims in hooks/. It is kept apart from the command line, whose parser a hook need not load.

/** The hooks of an agent's that fire all the time. Their replies are short. */
const FREQUENT = ["agent-tool", "agent-prompt", "agent-idle"] as const;

async function forAgent(hook: (typeof FREQUENT)[number], agent: string): Promise<void> {
  const { profileNamed } = await import("../agents/profiles.js");
  const { createEnv } = await import("../env.js");
  const { readUnlessLarge, tryDecodeText } = await import("../store/files.js");
  const { runAgentHook } = await import("./agent.js");
  const profile = profileNamed(agent);
  const bytes = readUnlessLarge(0);
  const reply = profile && (await runAgentHook(hook, profile, (bytes && tryDecodeText(bytes)) ?? "", createEnv()));
  if (reply) writeSync(1, `${JSON.stringify(reply)}\n`);
}

const [name = "", ...args] = process.argv.slice(2);
const frequent = FREQUENT.find((hook) => hook === name);
if (frequent) forAgent(frequent, args[0] ?? "").finally(() => process.exit(0));
else import("./run.js").then(({ runGitHook }) => runGitHook(name, args, 1)).then((stop) => process.exit(stop ? 97 : 0));
