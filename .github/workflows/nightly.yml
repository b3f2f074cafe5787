name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

concurrency:
  group: nightly
  cancel-in-progress: false

permissions:
  contents: read

jobs:
  nightly:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 240
    defaults:
      run:
        shell: bash
    steps:
      - name: Install what the checkout and the cache need
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Restore the history and the earlier nights
        uses: actions/cache/restore@v4
        with:
          path: reports/nightly
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-
      - name: Build
        run: scripts/build
      - name: Run the suite
        id: suite
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          # Hosted runners have a new name every time, and one of several processors.
          processor=$(lscpu | sed -n 's/^Model name: *//p' | head -n 1)
          scripts/nightly --machine "GitHub $processor" --keep 14
      - name: Show the report in the job's summary
        if: ${{ !cancelled() && hashFiles('reports/nightly/latest/report.md') != '' }}
        run: cat reports/nightly/latest/report.md >>"$GITHUB_STEP_SUMMARY"
      # A night that regressed belongs in the history too.
      - name: Keep the history
        if: ${{ always() && steps.suite.outcome != 'skipped' }}
        uses: actions/cache/save@v4
        with:
          path: reports/nightly
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: nightly-${{ github.run_attempt }}
          path: |
            reports/nightly/latest/
            reports/nightly/tracker/
            reports/nightly/history.sqlite
