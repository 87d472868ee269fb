import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { PROJECT } from "../support/sandbox.js";

const MANUAL = readdirSync(join(PROJECT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const read = (page) => readFileSync(join(PROJECT, page), "utf8");
const tokensOf = (page) => new MarkdownIt().parse(read(page), {});

function linksOf(page) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((target) => !/^https?:/.test(target));
}

/** As GitHub makes them from headings. */
function anchorsOf(page) {
  return tokensOf(page)
    .filter((_, index, all) => all[index - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replaceAll(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
}

test.each(["README.md", ...MANUAL])("every link in %s leads to a file and a heading", (page) => {
  const broken = linksOf(page).filter((target) => {
    const [file, anchor] = target.split("#");
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(join(PROJECT, path)) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the README links to every page of the manual", () => {
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(MANUAL));
});

test("every source file that the architecture names exists", () => {
  const paths = read("docs/architecture.md").match(/(?<=`)src\/[^`]*(?=`)/g);
  expect(paths.filter((path) => !path.includes("NAME") && !existsSync(join(PROJECT, path)))).toEqual([]);
});
