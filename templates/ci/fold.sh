fetch_branch() { git fetch --quiet --no-tags origin "+refs/heads/$branch:refs/remotes/origin/$branch"; }
last_day() { TZ=UTC git log -1 --first-parent --date=short-local --format=%cd "$@"; }
# A merge may reword a fold's message, and a fold that only removes entries may leave FOLDED.md alone.
folded_today() {
  today=$(date -u +%Y-%m-%d)
  [ "$(last_day -- ':(glob)**/FOLDED.md')" = "$today" ] ||
    [ "$(last_day --grep='^docs(sessions): fold' --grep='Fold landed sessions' --grep='memnyx/fold' --)" = "$today" ]
}
fetch_branch
git remote set-head origin "$branch"
refused=no
# A push that lost to a merge is made again. One that fails while the branch stands still was refused: it is protected.
while :; do
  tip=$(git rev-parse "refs/remotes/origin/$branch")
  git checkout --quiet -B "$branch" "$tip"
  if folded_today; then
    echo "This branch has had its fold for today (UTC). Agents read the newer sessions all the same."
    break
  fi
  node "$MEMNYX_CLI" fold
  if [ "$(git rev-parse HEAD)" = "$tip" ] || git push origin "HEAD:refs/heads/$branch"; then break; fi
  fetch_branch
  if [ "$(git rev-parse "refs/remotes/origin/$branch")" = "$tip" ]; then refused=yes && break; fi
done
