name: memnyx

on:
  pull_request:
    # A draft's open session is only a warning, and a label can waive the need for one. `edited` covers a new base.
    types: [opened, synchronize, reopened, edited, ready_for_review, converted_to_draft, labeled, unlabeled]
  # Both jobs are skipped there. Without any run, a merge queue would wait for a required check.
  merge_group:
  push:
    branches: [@@BRANCH@@]
  # There is no schedule: GitHub turns a scheduled workflow off in a quiet repository, and the check with it.
  workflow_dispatch:

permissions: {}

env:
  # git gets a token only in the steps that set GH_TOKEN, and none is left on disk.
  GIT_CONFIG_COUNT: 1
  GIT_CONFIG_KEY_0: credential.${{ github.server_url }}.helper
  GIT_CONFIG_VALUE_0: '!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f'

jobs:
  check:
    name: @@CHECK_NAME@@
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - name: Fetch the notes
        env:
          GH_TOKEN: ${{ github.token }}
        run: git fetch --no-tags origin '+refs/notes/memnyx*:refs/notes/memnyx*'
      - name: Install memnyx
        run: |
          @@INSTALL_FROM_BASE@@
          echo "MEMNYX_CLI=$MEMNYX_CLI" >>"$GITHUB_ENV"
      - name: Check the memory
        run: node "$MEMNYX_CLI" check

  fold:
    name: memnyx-fold
    if: github.event_name == 'push' || (github.event_name == 'workflow_dispatch' && github.ref_name == github.event.repository.default_branch)
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency: memnyx-fold
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install memnyx
        run: |
          @@INSTALL@@
          echo "MEMNYX_CLI=$MEMNYX_CLI" >>"$GITHUB_ENV"
      - name: Fold and push
        env:
          # A pull request that github.token opens starts no checks by itself. One from the secret MEMNYX_TOKEN does.
          GH_TOKEN: ${{ secrets.MEMNYX_TOKEN || github.token }}
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          branch=$GITHUB_REF_NAME
          @@FOLD@@
          if [ "$refused" = yes ]; then
            git push --force origin HEAD:refs/heads/memnyx/fold
            open=$(gh pr list --head memnyx/fold --base "$branch" --json isCrossRepository \
              --jq 'map(select(.isCrossRepository | not)) | length')
            [ "$open" != 0 ] || gh pr create --head memnyx/fold --base "$branch" \
              --title 'docs(sessions): fold landed sessions into shared memory' --body 'Kept up to date by the memnyx workflow.'
          fi
          node "$MEMNYX_CLI" notes sync
          node "$MEMNYX_CLI" notes rebuild
          node "$MEMNYX_CLI" notes sync
