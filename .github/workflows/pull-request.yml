name: Pull request

on: pull_request

concurrency:
  group: pull-request-${{ github.event.pull_request.number }}
  cancel-in-progress: true

permissions:
  contents: read

jobs:
  suite:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    outputs:
      reported: ${{ steps.summary.outcome == 'success' }}
    steps:
      - name: Install what the checkout needs
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Run the suite against its baselines
        run: scripts/run --markdown reports/latest.md --junit reports/latest.xml
      - name: Show the report in the job's summary
        id: summary
        if: ${{ !cancelled() && hashFiles('reports/latest.md') != '' }}
        run: cat reports/latest.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: reports/latest.*
          overwrite: true

  # A job of its own, so that the pull request's code never runs with a token that can write. A fork gets no such token.
  comment:
    needs: suite
    if: >-
      !cancelled() && needs.suite.outputs.reported == 'true' &&
      github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: reports
      - name: Post the report, in place of the last one
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file latest.md --edit-last --create-if-none
