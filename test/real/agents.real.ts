import { delimiter, dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { readGiven } from "../../src/store/given-log.js";
import { CITED_FILE, LESSONS, memoryLine, PROMPT, REQUEST, teamWithLessons, timesIn } from "../support/lessons.js";
import { DIR, sessionPath } from "../support/team.js";
import { AGENTS } from "./agent-programs.js";
import { recordPayloads, runAgent } from "./agent-run.js";
import { SUBTASK } from "./scripted-model.js";

const { claude, codex, gemini, copilot } = AGENTS;
const BRIEF = "# Brief: ";
const INSTRUCTIONS = "keeps its agents' memory with memnyx";
const LEARNED = "The checks need a marker before they can run";
const remember = (text) => `git memnyx remember "${text}" --kind pitfall --why "It was tried"`;
const sessionsOf = (work) => work.json("status").sessions.map(({ id }) => work.read(sessionPath(id)));

/** The number of the first request that has this text. Request N follows the script's Nth turn. */
const firstWith = (requests, part) => requests.findIndex(({ text }) => text.includes(part));

/** Another agent's session, open on the same branch. */
function openAnother(work) {
  const variables = { CLAUDE_CODE_SESSION_ID: "another" };
  work.run("git", ["memnyx", "hook", "agent-start", "claude"], { input: JSON.stringify({ session_id: "another" }) });
  return JSON.parse(work.run("git", ["memnyx", "--json", "start", "Other work"], { variables }).stdout).path;
}

describe.each(Object.entries(AGENTS).map(([id, agent]) => ({ id, ...agent })))("$title", (agent) => {
  test("is briefed once, reminded once at each occasion, asked once, and what it records lands", async () => {
    const team = teamWithLessons([agent.id]);
    const { work } = team;
    const writeFixture = recordPayloads(agent.id, work);
    const cited = agent.id === "codex" ? CITED_FILE : work.file(CITED_FILE);
    const { requests, main, subagent } = await runAgent(agent.id, work, {
      prompt: PROMPT,
      main: [
        agent.read(work.file("src/plain.js")),
        agent.read(cited),
        agent.edit(cited, "old", "new"),
        agent.read(cited),
        agent.create(work.file("db/002.sql"), "select 2;"),
        agent.shell("sh check.sh"),
        agent.create(work.file("marker"), "here"),
        agent.shell("sh check.sh"),
        agent.subagent(`${SUBTASK} look around`),
        { say: "Done." },
        agent.shell(remember(LEARNED)),
        { say: "Recorded." },
      ],
      subagent: [agent.read(cited)],
    });
    writeFixture();

    expect.soft(timesIn(main, BRIEF), "the brief").toBe(1);
    expect.soft(timesIn(main, INSTRUCTIONS), "the instructions").toBe(1);
    expect.soft(main, "the skills").toContain("memnyx-remember");
    const arrivals = Object.entries(LESSONS).map(([name, text]) => [
      name,
      firstWith(requests.main, text),
      timesIn(main, text),
    ]);
    expect.soft(arrivals).toEqual([
      ["always", 0, 1],
      ["prompt", 0, 1],
      ["file", 2, 1],
      ["rule", 5, 1],
      ["failure", 6, 1],
    ]);
    expect
      .soft(
        [BRIEF, LESSONS.always, LESSONS.file].map((part) => timesIn(subagent, part)),
        "the subagent",
      )
      .toEqual([1, 1, 1]);
    expect.soft(subagent).not.toContain(REQUEST);
    expect.soft(timesIn(main, REQUEST), "the request to record").toBe(1);
    expect.soft(main).toContain("`sh check.sh` failed and later passed");
    expect.soft(main).toMatch(/Recorded pitfall [0-9a-f]{10}/);
    expect.soft(work.has(".git/memnyx/last-hook-error")).toBe(false);

    const [session] = sessionsOf(work);
    expect(session).toMatch(new RegExp(`agent: ${agent.id}`));
    expect(session).not.toMatch(new RegExp(`${PROMPT}|ECONNREFUSED`));
    const [{ id }] = work.json("recall", LESSONS.file).entries;
    expect.soft(readGiven(work.file(".git/memnyx")).get(id)?.count, "the log").toBe(2);
    work.git("add", "src", "db");
    work.git("commit", "-qm", "Do the work");
    work.git("memnyx", "finalize", "--outcome", "It works");
    work.git("push", "-qu", "origin", "work");
    team.land("work");
    work.git("switch", "-q", "main");
    work.git("pull", "-q");
    work.git("memnyx", "fold");
    expect(work.git("show", `main:${DIR}/MEMORY.md`)).toContain(LEARNED);
  });

  test("beside another agent's session, its shell, its subagent and its MCP calls all keep to its own", async () => {
    // The two that also read Claude Code's files must still get everything once.
    const { work } = teamWithLessons(["claude", agent.id]);
    const theirs = openAnother(work);
    const before = work.read(theirs);
    const { main, requests } = await runAgent(agent.id, work, {
      flags: { claude: ["--allowedTools=Bash"], codex: ["-s", "danger-full-access"] }[agent.id],
      main: [
        agent.shell('git memnyx start --fresh "My work" >/dev/null'),
        agent.read(work.file(CITED_FILE)),
        agent.shell(remember("From the shell")),
        agent.subagent(`${SUBTASK} look around`),
        agent.mcp("remember", { text: "From the server" }),
        agent.mcp("brief", {}),
      ],
      subagent: [agent.shell(remember("From the subagent"))],
    });
    expect.soft(work.read(theirs)).toBe(before);
    const own = sessionsOf(work).find((text) => text.includes("My work"));
    for (const part of ["From the shell", "From the subagent", "From the server", "Replay Anchor"])
      expect.soft(own).toContain(part);

    const [first] = requests.main;
    expect.soft([BRIEF, INSTRUCTIONS].map((part) => timesIn(first.text, part))).toEqual([1, 1]);
    expect.soft(timesIn(first.text + first.tools, "Opens or resumes a memnyx session")).toBeLessThanOrEqual(1);
    expect.soft(timesIn(requests.main.at(-1).tools, "Searches the project's memory")).toBeLessThanOrEqual(1);
    expect.soft(timesIn(requests.main.at(-2).text, LESSONS.file)).toBe(1);
    // The server's brief is plain text, comes once, and knows the agent's session for its own.
    expect.soft(timesIn(main, BRIEF)).toBe(2);
    const answer = main.slice(main.lastIndexOf(BRIEF));
    expect.soft(answer).toMatch(/^# Brief: .*\n\d+ entries/);
    expect.soft(answer).not.toContain(`${/session_id: (.+)/.exec(own)[1]} was left open`);
  });
});

test("Codex runs each command in its default sandbox, and finalizes through the server unasked", async () => {
  const { work } = teamWithLessons(["codex"]);
  const commands = ["brief", "recall proxy", "start Uploads", `why ${CITED_FILE}`, "checkpoint --next Go", "status"];
  const { main } = await runAgent("codex", work, {
    main: [
      codex.shell("touch .git/probe"),
      ...[...commands.map((command) => `git memnyx ${command}`), remember(LEARNED)].map(codex.shell),
      codex.mcp("remember", { text: "From the server" }),
      codex.mcp("finalize", { outcome: "It works" }),
    ],
  });
  expect(main.match(/(?<=exited with code )\d+/g), main.slice(-6000)).toEqual(["1", ...commands.map(() => "0"), "0"]);
  expect(work.git("show", "HEAD")).toMatch(new RegExp(`state: finalized[^]*${LEARNED}[^]*From the server`));
  expect(work.json("doctor").findings).toContainEqual(expect.objectContaining({ rule: "agent-hooks-unapproved" }));
});

test("Codex reads memory in its read-only sandbox, with no cache", async () => {
  const { work } = teamWithLessons(["codex"]);
  work.run("rm", ["-r", ".git/memnyx/cache"]);
  const { main } = await runAgent("codex", work, {
    flags: ["-s", "read-only", "--disable", "hooks"],
    main: ["brief", "recall proxy", `why ${CITED_FILE}`, "status"].map((command) =>
      codex.shell(`git memnyx ${command}`),
    ),
  });
  expect(main.match(/(?<=exited with code )\d+/g), main.slice(-6000)).toEqual(["0", "0", "0", "0"]);
  expect(main).toContain(LESSONS.file);
});

test("Claude Code reads and records unasked, and is still asked before it finalizes", async () => {
  const { work } = teamWithLessons(["claude"]);
  const { requests, main } = await runAgent("claude", work, {
    flags: [],
    main: [
      ...["git memnyx status", remember(LEARNED), "git memnyx brief"].map(claude.shell),
      claude.mcp("remember", { text: "From the server" }),
      claude.shell("git memnyx finalize"),
      claude.mcp("finalize", {}),
    ],
  });
  const REFUSAL = /requires approval|haven't granted/g;
  expect(requests.main[4].text).not.toMatch(REFUSAL);
  expect(main.match(REFUSAL)).toHaveLength(2);
  expect(sessionsOf(work)).toEqual([expect.stringMatching(new RegExp(`state: open[^]*${LEARNED}[^]*From the server`))]);
});

test("Claude Code's sandbox puts none of its stand-in files into a checkpoint", async () => {
  const { work } = teamWithLessons(["claude"]);
  work.edit(".claude/settings.json", (text) =>
    JSON.stringify({ ...JSON.parse(text), sandbox: { enabled: true, failIfUnavailable: true } }),
  );
  work.commitAll("Use the sandbox");
  work.write("draft.js", "draft\n");
  const PATH = [work.sandbox.variables.PATH, dirname(process.env.BWRAP), dirname(process.env.SOCAT)].join(delimiter);
  const { main } = await runAgent("claude", work, {
    variables: { PATH },
    flags: ["--allowedTools=Bash"],
    main: ["git status --short", remember(LEARNED), "git memnyx checkpoint --next Go", "git memnyx finalize"].map(
      claude.shell,
    ),
  });
  expect(main).toContain("?? .bashrc");
  expect(work.git("show", "HEAD")).toMatch(/Uncommitted changes: 1 file: draft\.js$/m);
});

test("Claude Code, started in a subfolder, runs no hook and is told how to get its brief", async () => {
  const { work } = teamWithLessons(["claude"]);
  const { requests, main } = await runAgent("claude", work, {
    cwd: work.file("src"),
    flags: ["--allowedTools=Bash"],
    main: [claude.shell("git memnyx brief")],
  });
  expect(requests.main[0].text).toContain("begin with `git memnyx brief`");
  expect([requests.main[0].text, main].map((text) => timesIn(text, BRIEF))).toEqual([0, 1]);
});

test("Claude Code is briefed and reminded anew after a compaction", async () => {
  const { work } = teamWithLessons(["claude"]);
  const { requests, main } = await runAgent("claude", work, {
    flags: ["--allowedTools=Bash"],
    main: [
      claude.shell(`cat ${CITED_FILE}`),
      claude.shell("seq 3000"),
      claude.shell("true"),
      { ...claude.shell("true"), tokens: 990_000 },
      claude.shell(`cat ${CITED_FILE}`),
    ],
  });
  expect([1, 4, 5].map((turn) => timesIn(requests.main[turn].text, LESSONS.file))).toEqual([1, 0, 1]);
  expect(timesIn(main, BRIEF)).toBe(1);
});

test("Claude Code gets at most 6,000 characters after the brief in 200 tool calls, each on a file with lessons", async () => {
  const files = Array.from({ length: 196 }, (_, number) => `lib/part${number}.js`);
  const lessons = files.flatMap((file) =>
    ["first", "second", "third", "fourth"].map((which) =>
      memoryLine(`The ${which} call into \`${file}\` ${"must wait for its turn, ".repeat(6)}always`),
    ),
  );
  const { work } = teamWithLessons(["claude"], Object.fromEntries(files.map((file) => [file, "code\n"])));
  work.commit({ [`${DIR}/MEMORY.md`]: `${work.read(`${DIR}/MEMORY.md`)}${lessons.join("\n")}\n` });
  const check = claude.shell("sh check.sh");
  const steps = [
    ...files.map((file) => claude.read(work.file(file))),
    check,
    claude.create(work.file("marker"), "here"),
    check,
  ];
  const { requests, main } = await runAgent("claude", work, {
    prompt: PROMPT,
    main: [...steps, claude.read(work.file(CITED_FILE))],
  });
  const added = main.match(
    /^.*memnyx: (recorded earlier|before you stop).*(\n(- |\d+ more: |`git memnyx recall ID|If there is nothing).*)+/gm,
  );
  const characters = added.join("").length;
  console.log(`200 tool calls: ${added.length} additions after the brief, ${characters} characters in all`);
  expect(requests.main.length).toBeGreaterThan(200);
  expect(characters).toBeLessThanOrEqual(6000);
  for (const part of [LESSONS.prompt, "lib/part0.js` must wait", LESSONS.failure, REQUEST])
    expect(added.join("")).toContain(part);
});

test("Gemini CLI leaves a committed session clean, so it can switch branches", async () => {
  const { work } = teamWithLessons(["gemini"]);
  await runAgent("gemini", work, {
    main: [
      gemini.shell(`${remember(LEARNED)}; git add -A; git commit -qm Work`),
      gemini.shell("git status --short; git switch main"),
    ],
  });
  expect(work.git("status", "--short", "--branch")).toBe("## main...origin/main");
});

test("Gemini CLI records through the server unasked, and is not offered finalize", async () => {
  const { work } = teamWithLessons(["gemini"]);
  await runAgent("gemini", work, {
    flags: [],
    main: [gemini.mcp("remember", { text: LEARNED }), gemini.mcp("finalize", {})],
  });
  expect(sessionsOf(work)).toEqual([expect.stringMatching(new RegExp(`state: open[^]*${LEARNED}`))]);
});

test("Copilot CLI gets the brief and its reminders from Claude Code's hooks, where it has none of its own", async () => {
  const { work } = teamWithLessons(["claude"]);
  const { main } = await runAgent("copilot", work, {
    prompt: PROMPT,
    main: [copilot.read(work.file(CITED_FILE)), copilot.shell("sh check.sh"), copilot.shell(remember(LEARNED))],
  });
  expect([BRIEF, LESSONS.prompt, LESSONS.file, LESSONS.failure].map((part) => timesIn(main, part))).toEqual([
    1, 1, 1, 1,
  ]);
  expect(sessionsOf(work)).toEqual([expect.stringContaining("agent: copilot")]);
});
