import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { report } from "../../src/index.js";
import { launchChromium, requireTool } from "../support/browser.js";
import { Sandbox } from "../support/sandbox.js";
import { DIR, record, Team } from "../support/team.js";
import { need } from "../support/tools.js";
import { story, withCommands } from "./support.js";

const PHONE = { viewport: { width: 320, height: 640 } };
let browser: ReturnType<typeof launchChromium>;
let shop: ReturnType<typeof story>;

afterAll(async () => {
  await (await browser)?.close();
  (await shop)?.sandbox.remove();
});

/** One story for all the tests that only read it. */
function theShop() {
  shop ??= story(new Sandbox({ keep: true }));
  return shop;
}

/** Opens a folder's report. Whatever the test then does, the page must make no request and raise no error. */
async function open(context, folder, { settings = {}, options = {} } = {}) {
  if (!browser) need(context, "chromium");
  browser ??= launchChromium();
  const url = pathToFileURL((await report(folder.env, options)).path).href;
  const page = await (await browser).newPage({ permissions: ["clipboard-read", "clipboard-write"], ...settings });
  const events = [];
  page.on("request", (request) => request.url() !== url && events.push(request.url()));
  page.on("pageerror", (error) => events.push(error.message));
  page.on("console", (message) => events.push(message.text()));
  page.on("dialog", (dialog) => events.push(dialog.message()) && dialog.dismiss());
  context.onTestFinished(async () => {
    await page.close();
    expect(events).toEqual([]);
  });
  await page.goto(url);
  return Object.assign(page, { events });
}

const openShop = async (context, more = {}) => open(context, (await theShop()).work, more);
const listed = (page) => page.locator("#entries summary .prose").allTextContents();
const tally = (page) => page.locator("#entries [role=status]").textContent();
const sideways = (page) => page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth");

async function openAllEntries(page) {
  await page.evaluate("for (const one of document.querySelectorAll('details')) one.open = true");
  await page.locator("details:not(:has(dl))").first().waitFor({ state: "detached" });
}

async function tabTo(page, selector) {
  for (let presses = 0; presses < 80; presses++) {
    await page.keyboard.press("Tab");
    if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
  }
  throw new Error(`The Tab key does not reach ${selector}`);
}

test("the keyboard alone copies a command that works, searches, filters and opens an entry", async (context) => {
  const { work, ids } = await theShop();
  const page = await openShop(context);
  expect(await page.locator("h2").first().textContent()).toBe("Needs attention");
  await tabTo(page, ".group.stale .copy");
  expect(await page.evaluate("getComputedStyle(document.activeElement).outlineStyle")).toBe("solid");
  await page.keyboard.press("Enter");
  await page.getByText("Copied", { exact: true }).waitFor();
  const copied = await page.evaluate("navigator.clipboard.readText()");
  expect(work.run("sh", ["-c", `${copied} --dry-run`]).stdout).toContain(`Would confirm pitfall ${ids.stale}`);

  await tabTo(page, "#folders button");
  await page.keyboard.press("Enter");
  expect(await tally(page)).toBe("4 of 9 entries");
  await page.keyboard.type("WEBHOOK #15");
  expect(await listed(page)).toEqual(["A failed webhook goes straight to the dead-letter queue"]);
  await tabTo(page, "#entries summary");
  await page.keyboard.press("Space");
  expect(await page.locator("#entries dl").innerText()).toMatch(
    /webhooks\.ts holds.*on dead-letters.*Pull request\s#15.*History.*tried three times.*Given/s,
  );

  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  expect(await tally(page)).toBe("9 entries, newest first");
  await tabTo(page, "#filter-kind");
  await page.keyboard.type("fact");
  expect(await tally(page)).toBe("3 of 9 entries");
  await tabTo(page, "#filter-state");
  await page.keyboard.type("Stranded");
  expect(await listed(page)).toEqual([expect.stringContaining("no replica")]);
  await tabTo(page, "#filter-source");
  await page.keyboard.type("docs");
  expect(await page.getByText("No entry matches.").count()).toBe(1);
});

test.for([
  ["light", "rgb(246, 246, 243)", {}],
  ["dark", "rgb(19, 21, 25)", PHONE],
])(
  "in %s it breaks no rule of accessibility, and fits its window",
  async ([colorScheme, background, size], context) => {
    const page = await openShop(context, { settings: { colorScheme, ...size } });
    await openAllEntries(page);
    expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe(background);
    expect(await sideways(page)).toBe(0);
    const journeys = await page
      .locator(".journey")
      .evaluateAll((all) =>
        all.map((one) => [one.querySelector("b").textContent, one.querySelectorAll(".reached").length]),
      );
    expect(journeys).toEqual([
      ["stranded", 1],
      ["pushed", 3],
    ]);

    await page.evaluate(requireTool("axe-core").source);
    const violations = await page.evaluate("axe.run({ preload: false }).then(({ violations }) => violations)");
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
  },
);

test("memory's text stays text, and the page may load nothing", async (context) => {
  const { work } = new Team({ name: "<b>shop&amp;" });
  const texts = [
    "</script><script>alert(1)</script><!--<script>",
    '<img src="missing.png" onerror="alert(2)"> <a href="javascript:alert(3)">x</a> [link](javascript:alert(4))',
    "<style>body { display: none }</style> &lt; $& \\u003c src/**/*.ts and **/*.md",
    "W".repeat(3000),
  ];
  work.git("switch", "-qc", "<i>branch</i>");
  work.commit({ "<u>folder/a.ts": "" });
  for (const text of texts) await record(work, text, { why: text, evidence: ["<u>folder/a.ts", "<img src=x>"] });
  await record(work, "Turns \u202Earound");

  const page = await open(context, work, { settings: PHONE });
  await openAllEntries(page);
  expect((await listed(page)).sort()).toEqual([...texts, "Turns \\u202earound"].sort());
  expect(await page.title()).toBe("Memory of <b>shop&amp;");
  expect(await page.locator("#sessions h3").textContent()).toBe("<i>branch</i>");
  expect(await page.locator("main :is(img, a, script, style, i, u), h1 *").count()).toBe(0);
  expect(await sideways(page)).toBe(0);

  const refused = await page.evaluate(`new Promise((resolve) => {
    document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
    fetch("data:,").then(() => resolve("allowed"), () => {});
  })`);
  expect(refused).toBe("connect-src");
  await expect.poll(() => page.events.length).toBeGreaterThan(0);
  page.removeAllListeners("console");
  expect(page.events.splice(0).filter((event) => !event.includes("Content Security Policy"))).toEqual([]);
});

test("an empty memory says what to do, and a private entry shows only when it is asked for", async (context) => {
  const { work, sandbox } = new Team();
  await record(work, "For my eyes", { private: true });
  const empty = await open(context, work);
  expect(await empty.locator("h2").allTextContents()).toEqual(["There is no memory yet"]);
  expect(await empty.content()).not.toContain("For my eyes");
  const commands = await empty.locator("#empty code").allTextContents();

  const asked = await open(context, work, { options: { private: true } });
  expect(await asked.locator("header").textContent()).toContain("It includes private entries");
  expect(await asked.locator("#entries summary").textContent()).toMatch(/^For my eyes.*Private/);

  withCommands(sandbox);
  expect(work.run("sh", ["-ec", commands.join("\n")]).stdout).toContain("Wrote 1 entry");
});

test("with 10,000 entries it builds only what is shown, and finds any of them", async (context) => {
  const { work } = new Team();
  const word = (seed) =>
    createHash("sha1")
      .update(seed)
      .digest("hex")
      .slice(0, 8)
      .replaceAll(/\d/g, (digit) => "ghijklmnop"[digit]);
  const texts = Array.from({ length: 10_000 }, (_, number) => `Lesson ${word(`a${number}`)} ${word(`b${number}`)}`);
  work.commit({
    [`${DIR}/MEMORY.md`]: `# Memory\n\n## Facts\n\n${texts.map((text) => `- 2020-01-01: ${text}\n`).join("")}`,
  });

  const page = await open(context, work);
  expect(await tally(page)).toBe("10,000 entries, newest first");
  expect(await page.locator(".group.old h3").textContent()).toBe("Stale by age 10,000");
  expect(await page.locator("*").count()).toBeLessThan(1000);
  await page.locator("#entries .more").press("Enter");
  expect(await listed(page)).toEqual(texts.slice(-75).reverse());
  expect(await page.evaluate("document.activeElement.textContent")).toContain(texts.at(-26));
  await page.getByLabel("Search").fill(texts[1234].slice(7));
  expect(await listed(page)).toEqual([texts[1234]]);
});
