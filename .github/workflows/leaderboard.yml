# Verifies the entries of a pull request, and publishes the leaderboard to GitHub Pages.
# To use it for a folder of your own, copy it and edit `env`. See docs/publishing.md in mwebench.
name: Leaderboard

on:
  pull_request:
  push:
    branches: [main]

env:
  # What pip installs. In another repository: git+https://github.com/OWNER/mwebench@TAG
  MWEBENCH: ./trusted
  # The folder that `mwebench results export` wrote to.
  ENTRIES: submissions
  # The path of your own benchmark's declaration, if you have one.
  BENCHMARK: ""
  TITLE: MWE leaderboard

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The request is only read as data: the scorer and any gold come from the branch that it targets.
  verify:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.base_ref }}
          path: trusted
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          path: request
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: pip install "$MWEBENCH"
      - name: Verify the new and changed entries
        run: |
          test -d "request/$ENTRIES" || { echo "There is no folder $ENTRIES."; exit 1; }
          changed=()
          while IFS= read -r -d '' file; do
            folder=$(dirname "$file")
            diff -rq "$folder" "trusted/${folder#request/}" >/dev/null 2>&1 || changed+=("$folder")
          done < <(find "request/$ENTRIES" -name entry.json -print0)
          if ((${#changed[@]})); then
            mwebench results verify --strict ${BENCHMARK:+--benchmark "trusted/$BENCHMARK"} "${changed[@]}"
            mwebench results site preview --from "request/$ENTRIES" ${BENCHMARK:+--benchmark "trusted/$BENCHMARK"}
          else
            echo "No entry is new or changed."
          fi

  build:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          path: trusted
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: pip install "$MWEBENCH"
      - name: Write the site
        run: mwebench results site site --from "trusted/$ENTRIES" --title "$TITLE" ${BENCHMARK:+--benchmark "trusted/$BENCHMARK"}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  # The only job that can write. It runs nothing from the repository.
  publish:
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
