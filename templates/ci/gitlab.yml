.memnyx:
  image: node:22
  stage: @@STAGE@@
  needs: []
  inherit:
    default: [tags]
  variables:
    GIT_DEPTH: "0"

memnyx-check:
  extends: .memnyx
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - |
      git fetch --no-tags origin '+refs/notes/memnyx*:refs/notes/memnyx*'
      target=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
      if [ "$CI_PROJECT_PATH" = "$CI_MERGE_REQUEST_PROJECT_PATH" ]; then
        git fetch --no-tags origin "+refs/heads/$target:refs/remotes/origin/$target"
      else
        # A fork may have no right to read its parent. The check then says what it could not judge.
        git fetch --no-tags "$CI_MERGE_REQUEST_PROJECT_URL.git" "+refs/heads/$target:refs/remotes/upstream/$target" || true
      fi
    - |
      @@INSTALL_FROM_BASE@@
    - rm -f memnyx-code-quality.json memnyx-summary.md
    - node "$MEMNYX_CLI" check --code-quality memnyx-code-quality.json --summary memnyx-summary.md
  artifacts:
    when: always
    expose_as: memory summary
    paths: [memnyx-summary.md]
    reports:
      codequality: memnyx-code-quality.json

memnyx-fold:
  extends: .memnyx
  # No other job waits for the fold, or fails with it.
  stage: @@LAST_STAGE@@
  allow_failure: true
  timeout: 20 minutes
  resource_group: memnyx-fold
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE =~ /^(push|schedule|web)$/
  script:
    - |
      if [ -z "${MEMNYX_TOKEN:-}" ]; then
        echo "Set the protected CI/CD variable MEMNYX_TOKEN to a personal or project access token with write_repository." >&2
        exit 1
      fi
      token=$MEMNYX_TOKEN
      unset MEMNYX_TOKEN
    - |
      @@INSTALL@@
    - |
      # A runner may rewrite the project's URL to one with the job's token, which cannot push. A user name prevents that.
      url=$(echo "$CI_PROJECT_URL.git" | sed 's,://,://oauth2@,')
      # In the environment, so that a runner which keeps its folder keeps no token.
      export MEMNYX_TOKEN="$token" GIT_CONFIG_COUNT=3
      export GIT_CONFIG_KEY_0=remote.origin.pushurl GIT_CONFIG_VALUE_0="$url"
      export GIT_CONFIG_KEY_1=credential.helper GIT_CONFIG_VALUE_1=
      # shellcheck disable=SC2016
      export GIT_CONFIG_KEY_2=credential.helper GIT_CONFIG_VALUE_2='!f() { echo username=oauth2; echo "password=$MEMNYX_TOKEN"; }; f'
      git config user.name memnyx
      git config user.email "memnyx@noreply.$CI_SERVER_HOST"
      branch=$CI_DEFAULT_BRANCH
      @@FOLD@@
      if [ "$refused" = yes ]; then
        git push --force -o merge_request.create -o "merge_request.target=$branch" \
          -o 'merge_request.title=docs(sessions): fold landed sessions into shared memory' origin HEAD:refs/heads/memnyx/fold
      fi
      node "$MEMNYX_CLI" notes sync
      node "$MEMNYX_CLI" notes rebuild
      node "$MEMNYX_CLI" notes sync
