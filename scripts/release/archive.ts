// Many files as one text. Loose in this repository, a fixture's .git, .gitignore and CLAUDE.md would take effect here.
// Each member is a line of `=== TYPE LENGTH PATH`, that many characters, and a line break.

export interface Member {
  type: "file" | "program" | "link" | "folder";
  path: string;
  /** A file's content, or a link's target. */
  text: string;
}

export function formatArchive(members: Member[]): string {
  return members.map(({ type, path, text }) => `=== ${type} ${text.length} ${path}\n${text}\n`).join("");
}

export function parseArchive(archive: string): Member[] {
  const members: Member[] = [];
  const header = /=== (file|program|link|folder) (\d+) (.+)\n/y;
  while (header.lastIndex < archive.length) {
    const match = header.exec(archive);
    if (!match) throw new Error(`The archive is damaged after ${members.at(-1)?.path}.`);
    const [, type, length, path = ""] = match;
    const end = header.lastIndex + Number(length);
    members.push({ type: type as Member["type"], path, text: archive.slice(header.lastIndex, end) });
    header.lastIndex = end + 1;
  }
  return members;
}
