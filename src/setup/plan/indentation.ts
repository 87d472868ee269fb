import { attempt } from "../../errors.js";
import type { RepositoryScope } from "../../project/scope.js";
import { readText } from "../../store/files.js";
import { jsonIndent } from "../../store/json-edits.js";
import { pathWithin } from "../../store/paths.js";

/** One level of indentation for a JSON file that has none yet: as the project's formatter has laid package.json out. */
export function projectJsonIndent({ repository }: RepositoryScope): string {
  return jsonIndent(attempt(() => readText(pathWithin(repository.root, "package.json"))).value ?? "");
}

/** One level of a YAML file's indentation, for the lines that we add to it. */
export function yamlIndent(text: string): string {
  return /^ +(?=[^\s#])/m.exec(text)?.[0] ?? "  ";
}
