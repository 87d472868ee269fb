/** A pathspec for exactly this file or folder, from the top of the work tree. */
export function literal(path: string): string {
  return `:(top,literal)${path}`;
}

/** A pathspec for everything outside this file or folder. */
export function excluding(path: string): string {
  return `:(top,literal,exclude)${path}`;
}

export function isWithin(path: string, fileOrFolder: string): boolean {
  return path === fileOrFolder || path.startsWith(fileOrFolder.replace(/\/?$/, "/"));
}
