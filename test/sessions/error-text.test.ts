import { expect, test } from "vitest";
import { finalize, fold, recall } from "../../src/index.js";
import { addItems } from "../../src/model/shared/workstream-file.js";
import { PlayedAgent } from "../support/agents.js";
import { DIR, record, Team, TOKEN } from "../support/team.js";

const LESSON = "The fixture server must be up first";
const pitfall = (work, when) => record(work, LESSON, { kind: "pitfall", when });
let serial = 0;
const remindedBy = (work, output) =>
  new PlayedAgent(work, "claude", `run-${++serial}`).shell("npm test", { output, failed: true });

test("--when holds any text, gains more when it is repeated, and outlasts a fold that drops it", async () => {
  const team = new Team({ hooks: true });
  const { work } = team;
  work.git("switch", "-qc", "feat");
  const odd = 'Expected <a>, got "b" --> 100%';
  const { id } = await pitfall(work, odd);
  expect(await pitfall(work, odd)).toMatchObject({ id, duplicate: true });
  expect(await pitfall(work, "接続できません")).toMatchObject({ id, amended: true });
  for (const when of ["", "no", "x".repeat(201)])
    await expect(pitfall(work, when)).rejects.toMatchObject({ code: "usage" });
  await expect(pitfall(work, `Bad key ${TOKEN}`)).rejects.toThrow(/secret/i);

  await finalize(work.env);
  work.git("push", "-qu", "origin", "feat");
  team.land("feat");
  const { forge } = team;
  await fold(forge.env);
  const memory = forge.read(`${DIR}/MEMORY.md`);
  expect(memory).toMatch(/ when=\S+/);
  // This is what the first release's fold writes.
  forge.commit({ [`${DIR}/MEMORY.md`]: memory.replace(/ when=\S+/, "") });
  forge.git("push", "-q");
  // The session is in the journal until the pull, and settled after it.
  work.git("fetch", "-q");
  expect(remindedBy(work, odd)).toContain(LESSON);
  work.git("switch", "-q", "main");
  work.git("pull", "-q");
  for (const output of [`Error: ${odd}`, "サーバーに接続できません。"])
    expect(remindedBy(work, output)).toContain(LESSON);

  // A landed entry gains one by being replaced.
  work.git("switch", "-qc", "later");
  const replaced = await pitfall(work, "ECONNRESET");
  expect((await recall(work.env, { query: LESSON })).entries.map((entry) => entry.id)).toEqual([replaced.id]);
  for (const output of [odd, "ECONNRESET"]) expect(remindedBy(work, output)).toContain(replaced.id);
});

test.each([false, true])("the replacement of a landed entry keeps all that it had, folded: %s", async (isFolded) => {
  const team = new Team();
  const { work, forge } = team;
  work.git("switch", "-qc", "feat");
  const wrong = await record(work, "No fixture server is needed", { kind: "fact" });
  const ground = await record(work, "The tests call port 8080", { kind: "fact" });
  const details = { why: "It holds the test users", evidence: ["https://example.com/runs/1"] };
  const links = { supersedes: [wrong.id], buildsOn: [ground.id] };
  const { id, path } = await record(work, LESSON, { kind: "pitfall", decay: "short", ...details, ...links });
  // It also builds on an entry that is no longer there, and has a key that a newer memnyx wrote.
  work.edit(path, (text) => text.replace(`builds-on=${ground.id}`, "$&,0123456789 ticket=A-1"));
  await finalize(work.env);
  work.git("push", "-qu", "origin", "feat");
  team.land("feat");
  if (isFolded) {
    await fold(forge.env);
    forge.git("push", "-q");
  }
  work.git("switch", "-q", "main");
  work.git("pull", "-q");
  work.git("switch", "-qc", "later");

  const replaced = await pitfall(work, "ECONNRESET");
  expect((await recall(work.env, { query: "fixture server" })).entries).toMatchObject([
    { id: replaced.id, ...details, supersedes: [id], buildsOn: [ground.id, "0123456789"] },
  ]);
  expect(work.read(replaced.path)).toMatch(/ decay=short .* ticket=A-1 /);
  expect(await pitfall(work, "ECONNRESET")).toMatchObject({ id: replaced.id, duplicate: true });
  expect(await pitfall(work, "EPIPE")).toMatchObject({ id: replaced.id, amended: true });
});

test("two branches that learn one lesson from different errors each keep their error text", async () => {
  const team = new Team({ hooks: true });
  const { work, forge } = team;
  const errors = ["ECONNRESET", "EPIPE"];
  const ids = [];
  for (const error of errors) {
    work.git("switch", "-qc", error, "main");
    ids.push((await pitfall(work, error)).id);
    await finalize(work.env);
    work.git("push", "-qu", "origin", error);
  }
  for (const error of errors) team.land(error);
  work.git("switch", "-q", "main");
  work.git("pull", "-q");
  for (const error of errors) expect(remindedBy(work, error)).toContain(LESSON);
  await fold(forge.env);
  forge.git("push", "-q");
  work.git("pull", "-q");
  for (const error of errors) expect(remindedBy(work, error)).toContain(LESSON);

  // Either error text is known, whichever of the two entries has it.
  work.git("switch", "-qc", "later");
  for (const error of errors) expect(await pitfall(work, error)).toMatchObject({ duplicate: true, confirmed: true });

  // An earlier version's fold wrote no line for the second. It can still be referred to.
  forge.commit({ [`${DIR}/MEMORY.md`]: forge.read(`${DIR}/MEMORY.md`).replace(/.* when=EPIPE.*\n/, "") });
  forge.git("push", "-q");
  const other = team.sandbox.clone(team.remote, "other");
  other.git("switch", "-qc", "next");
  expect((await recall(other.env, { query: LESSON })).entries).toMatchObject([{ id: ids[0] }]);
  await record(other, "The fixture server listens on 8080", { buildsOn: [ids[1]] });
  expect((await recall(other.env, { query: "8080" })).entries).toMatchObject([{ buildsOn: [ids[1]] }]);
});

test("a workstream lists a follow-up again only if that has an error text of its own", () => {
  const followup = (id, when) => ({
    id,
    kind: "followup",
    text: "Restart the proxy",
    evidence: [],
    supersedes: [],
    buildsOn: [],
    done: false,
    when,
  });
  const listed = addItems("# Auth\n", [followup("a", ["ECONNRESET"])]);
  expect(addItems(listed, [followup("b"), followup("c", ["ECONNRESET"])])).toBe(listed);
  expect(addItems(listed, [followup("d", ["EPIPE"])])).toMatch(/when=ECONNRESET[\s\S]*when=EPIPE/);
});
