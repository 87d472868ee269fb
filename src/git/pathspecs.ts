/** A pathspec for exactly this file or folder, from the top of the work tree. */
export function literal(path: string): string {
  return `:(top,literal)${path}`;
}

/** A pathspec for everything outside this file or folder. */
export function excluding(path: string): string {
  return `:(top,literal,exclude)${path}`;
}

/** A pattern that matches only this path. */
export function escapeGlob(path: string): string {
  return path.replaceAll(/[\\*?[]/g, "\\$&");
}

export function isWithin(path: string, fileOrFolder: string): boolean {
  return path === fileOrFolder || path.startsWith(fileOrFolder.replace(/\/?$/, "/"));
}
