# A gate for pull requests, for .github/workflows/. Each push to main is profiled, and kept in a
# warehouse in the Actions cache. A pull request is compared with the newest of those, and gets one
# comment, which later pushes update.
#
# Change the two steps that build profdb and profile your suite. Whatever comes from an event
# reaches a shell only through `env`, and the comment only as a file. Keep it that way.
name: Performance

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch: # fills the warehouse again, if GitHub has dropped the cache

permissions:
  contents: read
  pull-requests: write

# Jobs on main take turns, so that each starts from the warehouse of the one before.
concurrency:
  group: performance-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-24.04
    env:
      BUILD: ${{ github.event.pull_request.head.sha || github.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
          persist-credentials: false

      - name: Build profdb
        run: |
          third_party/profdb/scripts/setup
          echo "$PWD/third_party/profdb/build" >>"$GITHUB_PATH"

      # This must leave a folder of profiles for each benchmark: profiles/sort/, profiles/json/...
      - name: Profile the suite
        run: scripts/profile-suite profiles

      - name: Restore the warehouse
        uses: actions/cache/restore@v4
        with:
          path: profiles.db
          key: profdb-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: profdb-

      - name: Store the profiles
        env:
          NAME: ${{ github.event_name == 'pull_request' && 'pull-request' || github.sha }}
        run: |
          for profiles in profiles/*/; do
            profdb ingest --series "$(basename "$profiles")" --name "$NAME" --build "$BUILD" \
              --replace "$profiles"
          done

      - name: Prune the warehouse
        if: github.ref == 'refs/heads/main'
        run: profdb prune --keep-last 30

      - name: Save the warehouse
        if: github.ref == 'refs/heads/main'
        uses: actions/cache/save@v4
        with:
          path: profiles.db
          key: profdb-${{ github.run_id }}-${{ github.run_attempt }}

      # The base is one build, and the builds before it tell profdb the noise.
      - name: Compare with main
        if: github.event_name == 'pull_request'
        run: |
          base=$(profdb sql --format json "SELECT name FROM runs WHERE name <> 'pull-request'
            ORDER BY taken_at DESC, id DESC LIMIT 1" | jq -r '.[].name')
          if [ -z "$base" ]; then
            echo 'There is no profile of main to compare with. Run this workflow on main.' |
              tee comment.md
            exit 1
          fi
          profdb diff "*/$base" '*/pull-request' --fail --format markdown >comment.md

      - name: Write the comment
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: |
          if [ ! -s comment.md ]; then
            echo "Build $BUILD could not be compared with main. The job's log says why." >comment.md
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
