import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Package {
  folder: string;
  name: string;
  version: string;
  /** An SPDX expression. */
  license: string;
}

/** Each package that one of these files belongs to, once for each of its versions. */
export function bundledPackages(bundledFiles: string[]): Package[] {
  const folders = bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const packages = [...new Set(folders)].sort().map(packageIn);
  return [...new Map(packages.map((one) => [urlOf(one), one])).values()];
}

/** The licence of every package that has code in the bundle. */
export function thirdPartyNotices(packages: readonly Package[]): string {
  return packages.map(notice).join(`\n${"=".repeat(80)}\n\n`);
}

/** The same packages for vulnerability scanners, in CycloneDX. It has no time or serial number, so that builds are alike. */
export function billOfMaterials(packages: readonly Package[]): string {
  const own = packageIn(".");
  const bill = {
    bomFormat: "CycloneDX",
    specVersion: "1.5",
    version: 1,
    metadata: { component: { ...componentOf(own), type: "application" } },
    components: packages.map(componentOf),
    dependencies: [{ ref: urlOf(own), dependsOn: packages.map(urlOf) }],
  };
  return `${JSON.stringify(bill, null, 2)}\n`;
}

function packageIn(folder: string): Package {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Package;
  return { folder, name, version, license };
}

function notice({ folder, name, version, license }: Package): string {
  const licenceFile = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  const text = licenceFile ? readFileSync(join(folder, licenceFile), "utf8") : "";
  return `${name} ${version} (${license})\n\n${text}`;
}

function componentOf(one: Package) {
  const { name, version, license } = one;
  const licenses = license ? [{ expression: license }] : undefined;
  return { type: "library", "bom-ref": urlOf(one), name, version, purl: urlOf(one), licenses };
}

/** A package URL, which is what scanners look up. */
function urlOf({ name, version }: Package): string {
  return `pkg:npm/${name.replace("@", "%40")}@${encodeURIComponent(version)}`;
}
