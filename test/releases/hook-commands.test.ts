import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withServer } from "../../scripts/release/mcp-tools.js";
import { PACKAGE } from "../support/sandbox.js";
import { DIR, sessionPath, setUp } from "../support/team.js";
import { HUSKY, LEFTHOOK, need } from "../support/tools.js";
import { placeIn, RELEASES, restore } from "./support.js";

const ACTIVATE = {
  git() {},
  husky(shop) {
    expect(shop.run(process.execPath, [HUSKY]).status).toBe(0);
  },
  lefthook(shop, context) {
    need(context, LEFTHOOK);
    shop.sandbox.variables.LEFTHOOK_BIN = LEFTHOOK;
    expect(shop.run(LEFTHOOK, ["install", "--force"]).status).toBe(0);
  },
};

describe.each(RELEASES)("what init of release $commit wrote", (release) => {
  const { managers, gitConfig, agents, pipelines } = release.recorded("hook-commands");
  const { sessions, entries } = release.recorded("memory");
  const firstEntryOf = (session) => entries.find((entry) => entry.session === session.id);

  /** The release's clone with this build's runtime, and with no way into it but the release's git config. */
  function upgradedShop() {
    const shop = restore(release).folder("shop");
    setUp(shop, "--clone");
    shop.run("rm", ["-r", ".git/hooks"]);
    for (const [key, value] of Object.entries(gitConfig)) shop.git("config", key, value);
    return shop;
  }

  test.for(Object.keys(managers))("the hooks for %s still do their three jobs", (manager, context) => {
    const shop = upgradedShop();
    for (const [file, lines] of Object.entries(managers[manager])) {
      shop.write(file, lines.join("\n"));
      shop.run("chmod", ["+x", file]);
    }
    ACTIVATE[manager](shop, context);

    // post-merge announces a stranded session.
    const later = shop.git("commit-tree", "-p", "HEAD", "-m", "Move on", "HEAD^{tree}");
    expect(shop.tryGit("merge", later).output).toMatch(/memnyx.*strand/s);

    // post-checkout brings a parked session back.
    shop.git("switch", "-q", "search");
    expect(shop.has(sessionPath(sessions.parked.id))).toBe(true);

    // pre-push puts back memory that the branch has lost, and stops that one push.
    shop.git("switch", "-q", "export");
    shop.git("reset", "-q", "--hard", sessions.pushed.work);
    expect(shop.tryGit("push", "--force", "origin", "export").status).toBe(1);
    expect(shop.git("show", `export:${sessionPath(sessions.pushed.id)}`)).toContain(firstEntryOf(sessions.pushed).text);
    expect(shop.tryGit("push", "--force", "origin", "export").status).toBe(0);
  });

  test("the merge driver still merges what git alone cannot", () => {
    const shop = upgradedShop();
    const memory = `${DIR}/MEMORY.md`;
    const base = shop.read(memory);
    shop.git("switch", "-qc", "theirs");
    shop.commit({ [memory]: `${base}- Backups run nightly\n` });
    shop.git("switch", "-q", "main");
    shop.commit({ [memory]: `${base}- Prices include tax\n` });
    expect(shop.tryGit("merge", "theirs").status).toBe(0);
    for (const line of ["Backups run nightly", "Prices include tax"]) expect(shop.read(memory)).toContain(line);
  });

  test.for(Object.keys(agents))("%s's hooks still brief and checkpoint, and its MCP server answers", async (agent) => {
    const { sandbox } = upgradedShop();
    const billing = sandbox.folder(sessions.open.place);
    const { id, text } = firstEntryOf(sessions.open);
    const fire = (name) => {
      const { event, command } = agents[agent].hooks.find((hook) => hook.command.includes(name));
      const place =
        agent === "cursor"
          ? { conversation_id: "one", cursor_version: "2.4.0", workspace_roots: [billing.path] }
          : { cwd: billing.path };
      const input = JSON.stringify({ session_id: "one", hook_event_name: event, ...place });
      return billing.run("sh", ["-c", command], { input }).stdout;
    };

    // The commands hide their errors, so only their effects show that they ran.
    const reply = JSON.parse(fire("agent-start"));
    expect(agent === "cursor" ? reply.additional_context : reply.hookSpecificOutput.additionalContext).toContain(text);
    for (const name of ["agent-compact", "agent-end"]) {
      billing.write(`before-${name}.js`, "// Not committed\n");
      fire(name);
      expect(billing.read(sessionPath(sessions.open.id))).toContain(`before-${name}.js`);
    }

    const { command, args } = agents[agent].server;
    const server = { command, args: args.map((arg) => arg.replace(`\${workspaceFolder}`, billing.path)) };
    const answer = await withServer(placeIn(sandbox, sessions.open.place), server, (client) =>
      client.callTool({ name: "recall", arguments: { query: text } }),
    );
    expect(answer.structuredContent.entries).toContainEqual(expect.objectContaining({ id, text }));
  });

  test.for(Object.keys(pipelines))("the %s pipeline's commands still check, fold and share notes", (system) => {
    const { cli, commands } = pipelines[system];
    const sandbox = restore(release);
    const remote = sandbox.folder("remote.git");
    remote.git("update-ref", "-d", "refs/notes/memnyx");
    const runner = sandbox.clone(remote, "runner");
    for (const command of commands) {
      runner.git("checkout", "-q", / check\b/.test(command) ? "export" : "main");
      const { status, output } = runner.run("sh", ["-c", command], { variables: { MEMNYX_CLI: join(PACKAGE, cli) } });
      expect(status, `${command}\n${output}`).toBe(0);
      for (const report of command.match(/\S+\.(json|md)\b/g) ?? []) expect(runner.has(report)).toBe(true);
    }
    expect(runner.git("show", `main:${DIR}/MEMORY.md`)).toContain(firstEntryOf(sessions.landed).text);
    expect(remote.git("notes", "--ref=memnyx", "show", sessions.landed.work)).toContain(sessions.landed.id);
  });
});
