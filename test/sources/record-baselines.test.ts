import { expect, test } from "vitest";
import { recall } from "../../src/index.js";
import { Team } from "../support/team.js";

const RECORD =
  "# Lessons\n\n## Renewal is tried again\n\nSee `src/server.py#refresh`.\n\n```sh\n# Try it\nmake renew\n```\n\nIt has 3 attempts.\n";

test("an edit to a record renews its baseline, even below a comment that looks like a heading", async () => {
  const { work, sandbox } = new Team();
  const commitOn = (day, files) => {
    sandbox.variables.GIT_COMMITTER_DATE = `${day}T12:00:00Z`;
    work.commit(files);
  };
  const server = (attempts) => ({ "src/server.py": `def refresh(token):\n    return renew(token, ${attempts})\n` });
  const states = async () =>
    (await recall(work.env, { query: "renewal" })).entries.flatMap(({ citations }) =>
      citations.map((one) => one.state),
    );
  commitOn("2026-01-01", { ...server(3), "LESSONS.md": RECORD });
  commitOn("2026-01-02", server(4));
  expect(await states()).toEqual(["changed"]);
  commitOn("2026-01-03", { "LESSONS.md": RECORD.replace("3 attempts", "4 attempts") });
  expect(await states()).toEqual(["holds"]);
});
