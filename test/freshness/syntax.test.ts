import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findLines, followLines, printOfLines } from "../../src/freshness/syntax/line-ranges.js";
import { parseCode } from "../../src/freshness/syntax/parse.js";
import { citedPlaces, identifiersIn } from "../../src/model/entry/citations.js";

const SEEDED = { seed: 7, numRuns: 60 };

async function printOf(path, text, name) {
  const found = (await parseCode(path, text)).definitions.filter((one) => one.name === name);
  expect(found, `${name} in ${text}`).toHaveLength(1);
  return found[0].fingerprint;
}

// In each row, the third text differs from the second in layout and comments alone. All have a 5 to change.
test.each([
  [
    "a.ts",
    "Client.refresh",
    "class Client { refresh(a: string) { return go(a, x => 5, 'b') } }",
    'class Client {\n  // Why\n  refresh(a: string) {\n    return (\n go(\n a,\n (x) => 5, /* five */\n "b",\n ));\n  }\n  other() {}\n}',
  ],
  [
    "a.tsx",
    "Badge",
    "export const Badge = () => <b n={5}>hi</b>",
    "export const Badge = () => (\n  <b n={5}>\n    hi\n  </b>\n);",
  ],
  ["a.js", "limits.retries", "const limits = { retries: 5 }", "const limits = {\n  retries: 5,\n  wait: 1,\n};"],
  ["a.ts", "Level.High", "enum Level { High = 5 }", "enum Level {\n  Low,\n  High = 5,\n}"],
  [
    "a.py",
    "Client.refresh",
    "class Client:\n  def refresh(self):\n    return go('a', 5)\n",
    'class Client:\n    def refresh(self):\n        """Docs."""\n        return go(\n            "a",\n            5,  # five\n        )\n\n    x = 1\n',
  ],
  [
    "a.go",
    "Client.Refresh",
    "package a\nfunc (c *Client) Refresh() int { return 5 }\n",
    "package a\n\n// Refresh.\nfunc (c *Client) Refresh() int {\n\treturn 5 // five\n}\n",
  ],
  ["a.go", "Limit", "package a\nconst Limit = 5\n", "package a\nconst (\n\tOther = 1\n\tLimit = 5\n)\n"],
  [
    "a.rs",
    "Client.refresh",
    "impl<T> Api for Client<T> { fn refresh(&self) -> u8 { 5 } }",
    "impl<T> Api for Client<T> {\n    /// Docs\n    fn refresh(\n        &self,\n    ) -> u8 {\n        5\n    }\n}",
  ],
  [
    "A.java",
    "A.LIMIT",
    "class A { static final int LIMIT = 5; }",
    "class A {\n  /** Docs */\n  static final int LIMIT =\n    5;\n  void b() {}\n}",
  ],
  [
    "a.cpp",
    "Client.refresh",
    "int *Client::refresh(int a) { return go(5); }",
    "int* Client::refresh(int a)\n{\n  // Why\n  return go(5);\n}",
  ],
  ["a.h", "LIMIT", "#define LIMIT 5\n", "#include <a.h>\n#define  LIMIT  5\n"],
  [
    "a.rb",
    "Client.refresh",
    "class Client\n  def refresh\n    go(5)\n  end\nend\n",
    "class Client\n    # Why\n    def refresh\n        go( 5 ) # five\n    end\n    def other\n    end\nend\n",
  ],
  [
    "a.cs",
    "A.Size",
    "class A\n{\n  public int Size()\n  {\n    return 5;\n  }\n}\n",
    "class A {\n  // Why\n  public int Size() {\n    return 5;\n  }\n}\n",
  ],
  ["a.yml", "http.timeout", "http:\n  timeout: 5\n", "http:\n    port: 1\n    timeout: 5 # seconds\n"],
  [
    "broken.py",
    "refresh",
    "def refresh():\n    return 5\n",
    "def bad(:\n    x = [\n\ndef refresh():\n    return 5\n\ny = 1\n",
  ],
])("%s: %s keeps its fingerprint through layout, and not through an edit", async (path, name, text, laidOut) => {
  const print = await printOf(path, text, name);
  expect(await printOf(path, laidOut, name)).toBe(print);
  expect(await printOf(path, text.replace("5", "6"), name)).not.toBe(print);
});

test.each([
  ["a.py", "def f():\n  if a:\n    b()\n  c()\n", "def f():\n  if a:\n    b()\n    c()\n"],
  ["a.py", "@retry(3)\ndef f():\n  pass\n", "@retry(4)\ndef f():\n  pass\n"],
  ["a.js", "function f() { return (a + b) * c }", "function f() { return a + b * c }"],
  ["a.js", "function f() { return 'a b' }", "function f() { return 'ab' }"],
  ["a.js", "function f() { return 'http://a' }", "function f() { return 'http://b' }"],
])("%s: %j is other code than %j", async (path, one, other) => {
  expect(await printOf(path, one, "f")).not.toBe(await printOf(path, other, "f"));
});

test("any text parses", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom("a.ts", "a.py", "a.go", "a.rs", "a.java", "a.c", "a.rb"),
      fc.string({ maxLength: 200 }),
      async (path, text) => {
        const { definitions } = await parseCode(path, `def f(\n${text}\n${text}`);
        for (const { first, last } of definitions) expect(last).toBeGreaterThanOrEqual(first);
      },
    ),
    SEEDED,
  ));

describe("line ranges", () => {
  const statement = (n) => `total += step${n}(${n});`;
  const cases = fc.record({
    path: fc.constantFrom("a.ts", "a.kt"),
    first: fc.integer({ min: 1, max: 15 }),
    length: fc.integer({ min: 1, max: 5 }),
    above: fc.array(fc.constantFrom("", "// A remark", "prepare();"), { maxLength: 6 }),
    indent: fc.constantFrom("", "  ", "\t"),
    edited: fc.nat(),
  });
  const lines = Array.from({ length: 20 }, (_, n) => statement(n + 1));
  const tokensOf = async (path, all) => (await parseCode(path, all.join("\n"))).tokens;

  test("are found wherever they shift, and followed through an edit that only they notice", () =>
    fc.assert(
      fc.asyncProperty(cases, async ({ path, first, length, above, indent, edited }) => {
        const span = { first, last: first + length - 1 };
        const shifted = { first: span.first + above.length, last: span.last + above.length };
        const print = printOfLines(await tokensOf(path, lines), span);
        const laidOut = [...above, ...lines.map((line) => `${indent}${line.replace("(", "( ")} // Why`)];
        expect(findLines(await tokensOf(path, laidOut), print)).toEqual([shifted]);

        const line = (edited % lines.length) + 1;
        const changed = [...above, ...lines.with(line - 1, lines[line - 1].replace(");", ") * 2;"))];
        const isInside = line >= span.first && line <= span.last;
        expect(findLines(await tokensOf(path, changed), print)).toEqual(isInside ? [] : [shifted]);
        const followed = followLines(lines.join("\n"), changed.join("\n"), span);
        expect(followed.first).toBeLessThanOrEqual(shifted.first);
        expect(followed.last).toBeGreaterThanOrEqual(shifted.last);
        if (line > 1) expect(followed).toEqual(shifted);
      }),
      SEEDED,
    ));

  test("that were deleted are nowhere", () => {
    expect(followLines("a\nb\nc", "a\nc", { first: 2, last: 2 })).toBeUndefined();
  });
});

describe("names in an entry", () => {
  test.each([
    ["src/a.ts:40-60", { first: 40, last: 60 }],
    ["./src/a.ts:7:12", { first: 7, last: 7 }],
    ["src/a.ts#L3-L5", { first: 3, last: 5 }],
    ["`src/a.ts#Client.refresh()`", { symbol: "Client.refresh" }],
    ["src\\a.ts::Suite::test_retry", { symbol: "Suite.test_retry" }],
    ["lib/src/a.ts#other", undefined],
    ["https://example.com/src/a.ts#L3", undefined],
  ])("the place in %s", (evidence, place) => {
    expect(citedPlaces({ text: "", evidence: [evidence] }, "src/a.ts")).toEqual(place ? [place] : []);
  });

  test("are the words that look like code, among any prose", () => {
    const word = fc.stringMatching(/^[a-z]{2,8}$/);
    const prose = fc.array(
      fc.oneof(word, fc.constantFrom("The", "w/", "hotfix/*", "and/or", "file(s)", "e.g.", "a_b.py")),
      { maxLength: 6 },
    );
    const written = fc
      .tuple(word, word)
      .chain(([a, b]) =>
        fc.constantFrom([`\`${a}\``, a], [`${a}()`, a], [`${a}_${b},`, `${a}_${b}`], [`${a}X${b}.`, `${a}X${b}`]),
      );
    fc.assert(
      fc.property(prose, written, prose, (before, [spelling, name], after) => {
        expect(identifiersIn([...before, ...after].join(" "))).toEqual([]);
        expect(identifiersIn([...before, spelling, ...after].join(" "))).toEqual([name]);
      }),
      SEEDED,
    );
  });
});
