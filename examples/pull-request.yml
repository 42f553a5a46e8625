# A gate for pull requests, for .github/workflows/. It builds the merge commit and its first parent
# on one runner and compares them, so only the pull request's own change counts. The pull request
# gets one comment, which later pushes update.
#
# Change SETUP, COMMAND and the step that builds profdb. Whatever comes from an event reaches a
# shell only through `env`, and the comment only as a file. Keep it that way.
name: Performance

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: performance-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-24.04
    env:
      SETUP: make bench
      COMMAND: ./bench
      BUILD: ${{ github.event.pull_request.head.sha }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          submodules: true
          persist-credentials: false

      - name: Build profdb
        run: |
          third_party/profdb/scripts/setup valgrind
          echo "$PWD/third_party/profdb/build" >>"$GITHUB_PATH"

      # A submodule that the pull request moves is needed at its old commit too.
      - name: Fetch the submodules of the base
        run: |
          git checkout --quiet HEAD^
          git submodule update --init
          git checkout --quiet -
          git submodule update --init

      # callgrind counts instructions, so a busy runner changes nothing.
      - name: Compare with the base
        run: |
          profdb bisect HEAD^ HEAD --ends-only --fail --with callgrind --format markdown \
            --setup "$SETUP" -- sh -c "exec $COMMAND" >comment.md

      - name: Write the comment
        if: ${{ !cancelled() }}
        run: |
          if [ ! -s comment.md ]; then
            echo "Build $BUILD could not be compared with its base. The job's log says why." >comment.md
          fi
          cat comment.md >>"$GITHUB_STEP_SUMMARY"

      # A fork's token cannot write, so its pull requests have the comment in the job's summary.
      - name: Post the comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          issues=repos/$GITHUB_REPOSITORY/issues
          { echo '<!-- profdb -->'; cat comment.md; } >body.md
          id=$(gh api --paginate "$issues/$NUMBER/comments" | jq -rs '
            [.[][] | select(.user.login == "github-actions[bot]")
                   | select(.body | startswith("<!-- profdb -->"))][0].id // empty')
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@body.md
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@body.md
          fi
