import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createEnv, report } from "../src/index.js";
import { launchChromium } from "../test/support/browser.js";
import { playReportStory } from "./report-story.js";

// Makes the manual's picture of the report. It needs Chromium, pngquant and `npm ci --prefix test/tools --ignore-scripts`.

const root = realpathSync(mkdtempSync(join(tmpdir(), "memnyx-picture-")));
const browser = await launchChromium();
try {
  writeFileSync(join(root, ".gitconfig"), "[user]\nname = Demo\nemail = demo@example.invalid\n");
  const variables = { HOME: root, PATH: process.env.PATH ?? "", GIT_CONFIG_NOSYSTEM: "1" };
  const { shop } = await playReportStory(root, variables);
  const { path } = await report(createEnv({ cwd: shop, variables }));
  const page = await browser.newPage({ viewport: { width: 1120, height: 800 } });
  await page.goto(pathToFileURL(path).href);
  const { y, height } = await page.locator(".group.stale").boundingBox();
  await page.setViewportSize({ width: 1120, height: Math.ceil(y + height + 16) });
  const picture = execFileSync("pngquant", ["--nofs", "128", "-"], { input: await page.screenshot() });
  writeFileSync(join(import.meta.dirname, "../docs/report.png"), picture);
} finally {
  await browser.close();
  rmSync(root, { recursive: true, force: true });
}
