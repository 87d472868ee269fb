/** Makes a change to the outside world and returns its result. In a dry run it makes none, and returns undefined. */
export type Apply = <T>(change: () => T) => T | undefined;

const applyChange: Apply = (change) => change();
export const skipChange: Apply = () => undefined;

/** The one place where `--dry-run` is decided. All other code hands its changes to the function that this returns. */
export function applierFor({ dryRun }: { dryRun?: boolean | undefined }): Apply {
  return dryRun ? skipChange : applyChange;
}
