import { expect, test } from "vitest";
import { findCitations } from "../../src/model/entry/citations.js";
import { CLOSE_LIKENESS, likeness } from "../../src/text/likeness.js";

const citedPaths = (text) => findCitations(text).flatMap(({ ref, form }) => (form === "path" ? ref : []));

test.each([
  ["Branch w/ a name like hotfix/* or `release/**`, and read **docs/**", ["docs/"]],
  ["See `src/auth/token.ts` and docs/setup.md.", ["src/auth/token.ts", "docs/setup.md"]],
  ["At src/a.ts:12, (./src/a.ts#L3) and src\\b.py", ["src/a.ts", "src/b.py"]],
  ["[the guide](docs/guide.md#setup), `migrations/` and the Makefile", ["docs/guide.md", "migrations/", "Makefile"]],
  ["package.json's scripts, in `app/[id]/page.tsx`", ["package.json", "app/[id]/page.tsx"]],
  ["https://example.com/a/b.md, example.com/c.md and git@example.com:o/r.git", []],
  ["Run `node scripts/build.js --fast`", []],
  ["Before\n```sh\ncat src/a.ts\n```\nthen src/b.ts\n~~~\nsrc/c.ts", ["src/b.ts"]],
  ["and/or, `origin/main`, application/json, Node.js, `user.name`, v1.2/v1.3, e.g. 3/4", []],
  ["`src/**/*.ts`, `src/<name>.ts`, /etc/hosts.conf, ~/.config/a.json, `@scope/pkg/index.js`", []],
])("cited paths of %j", (text, paths) => {
  expect(citedPaths(text)).toEqual(paths);
});

test("entries on one subject are alike, and others are not", () => {
  const entry = "Access tokens expire after 15 minutes";
  expect(likeness(entry, "The access token expires after 30 minutes")).toBeGreaterThanOrEqual(CLOSE_LIKENESS);
  expect(likeness(entry, "Access logs are kept in the audit bucket")).toBeLessThan(CLOSE_LIKENESS);
  expect(likeness(entry, entry)).toBe(1);
  expect(likeness("", "")).toBe(0);
});
