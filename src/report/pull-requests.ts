const IN_SUBJECT = [
  // GitHub's merge button.
  /^Merge pull request #(\d+)\b/,
  // Gitea's and Forgejo's.
  /^Merge pull request '.*' \(#(\d+)\) from /,
  // Azure DevOps's, and Bitbucket's two.
  /^Merged PR (\d+):/,
  /^Pull request #(\d+):/,
  /\(pull request #(\d+)\)$/,
  // A squash. A number earlier in the subject is an issue's, or that of a pull request which this one reverts.
  /\(#(\d+)\)$/,
];
const GITLAB = /^See merge request \S*(!\d+)$/m;

/** The pull request that a forge names in the commit that it made, as `#42`, or as `!42` for GitLab. */
export function pullRequestIn({ subject, body }: { subject: string; body: string }): string | undefined {
  const number = IN_SUBJECT.map((pattern) => pattern.exec(subject)?.[1]).find(Boolean);
  return number ? `#${number}` : (/\((!\d+)\)$/.exec(subject) ?? GITLAB.exec(body))?.[1];
}
