import { expect, test } from "vitest";
import { brief, finalize, remember, start } from "../../src/index.js";
import { DIR, record, Team } from "../support/team.js";

const MEMORY = `${DIR}/MEMORY.md`;

test("finalize reports what changed under the session, and new entries that resemble old ones", async () => {
  const { work } = new Team();
  const ids = {};
  for (const text of [
    "Logs rotate daily",
    "Builds use Bazel",
    "Mail goes by SES",
    "Access tokens expire after 15 minutes",
  ])
    ids[text.split(" ")[0]] = (await record(work, text)).id;
  await finalize(work.env, { fold: true });
  const topic = work.worktree("topic");
  const opened = await start(topic.env);
  expect(topic.read(opened.path)).toContain(opened.fingerprint);
  expect((await start(topic.env)).fingerprint).toBe(opened.fingerprint);

  work.edit(MEMORY, (text) => text.replace("daily", "hourly").replace(/^- .*Bazel.*\n/m, ""));
  work.commitAll();
  expect((await brief(topic.env)).fingerprint).not.toBe(opened.fingerprint);
  const successor = await record(work.worktree("mail"), "Postmark sends it", { supersedes: [ids.Mail] });
  const similar = await record(topic, "Access tokens expire after 30 minutes");
  await record(topic, "Nothing like the others");

  expect(topic.memnyx("finalize", "--dry-run").stdout).toContain(`--supersedes ${ids.Access}`);
  const { drift } = await finalize(topic.env);
  expect(drift.toSorted((a, b) => a.type.localeCompare(b.type))).toEqual([
    { type: "changed", entry: ids.Logs, other: null, text: "Logs rotate hourly" },
    { type: "removed", entry: ids.Builds, other: null, text: null },
    { type: "resembles", entry: similar.id, other: ids.Access, text: "Access tokens expire after 15 minutes" },
    { type: "superseded", entry: ids.Mail, other: successor.id, text: "Postmark sends it" },
  ]);
});

test("a fold, and the session's own superseding, are no drift; the chain shows both links", async () => {
  const { work } = new Team();
  const old = await record(work, "Access tokens expire after 15 minutes");
  const base = await record(work, "The gateway checks every request");
  const topic = work.worktree("topic");
  await start(topic.env);
  await finalize(work.env, { fold: true });
  const next = await record(topic, "Access tokens expire after 30 minutes", {
    supersedes: [old.id],
    buildsOn: [base.id],
  });

  const { text } = await brief(topic.env);
  expect(text).toContain(`## Context chain\n- ${next.id} builds on The gateway checks every request (${base.id};`);
  expect(text).toContain(`- ${old.id} was superseded by ${next.id} on 2`);
  expect((await finalize(topic.env)).drift).toEqual([]);
});

test("what a hook's brief showed an agent counts as loaded, once", async () => {
  const { work } = new Team();
  const { id } = await record(work, "Logs rotate daily");
  await finalize(work.env, { fold: true });
  const agent = work.envWith({ variables: { CODEX_THREAD_ID: "thread" } });
  await brief(agent);
  work.edit(MEMORY, (text) => text.replace("daily", "hourly"));

  await remember(agent, { text: "First" });
  expect((await finalize(agent)).drift).toMatchObject([{ type: "changed", entry: id }]);
  await remember(agent, { text: "Second" });
  expect((await finalize(agent)).drift).toEqual([]);
});

test("in a long session, its own entries do not crowd out the one that they resemble", async () => {
  const { work } = new Team();
  const old = await record(work, "Access tokens expire after 15 minutes in every region");
  await finalize(work.env, { fold: true });
  const { path } = await record(work, "Nothing like the others");
  const items = Array.from({ length: 40 }, (_, number) => `- Access tokens expire after ${100 + number} minutes\n`);
  work.edit(path, (text) => text.replace("- Nothing like", `${items.join("")}$&`));
  expect((await finalize(work.env)).drift.map(({ other }) => other)).toEqual(items.map(() => old.id));
});
