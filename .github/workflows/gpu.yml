name: GPU

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      only:
        description: Pages or scenario ids, with spaces between; * stands for any text
        type: string
      all:
        description: Also run what has passed
        type: boolean
      hours:
        description: The budget in hours, if not the usual one
        type: string
      continue-on-error:
        description: Run the large stage even if the small one fails
        type: boolean

permissions: {}

concurrency:
  group: gpu-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  plan:
    name: Plan
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
    outputs:
      small: ${{ steps.matrix.outputs.small }}
      large: ${{ steps.matrix.outputs.large }}
      deferred: ${{ steps.matrix.outputs.deferred }}
      trusted: ${{ github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 2 # a pull request's base is the first parent
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11"
      - run: make venv
      - name: Fetch the records
        run: .github/records.sh fetch docs/results
        env:
          GH_TOKEN: ${{ github.token }}
      - name: List what is due
        id: matrix
        run: |
          read -ra only <<< "$ONLY"
          [[ $NO_TOKEN != true ]] || LACKS+=,env=HF_TOKEN
          options=(--runners "$RUNNERS" --arch gfx942 --lacks "$LACKS" --only "${only[@]}")
          options+=(--hours "$HOURS" --runner-count "$AT_ONCE")
          [[ $ALL != true ]] || options+=(--all)
          [[ $ALLOW_ROOT == true ]] || options+=(--no-root)
          if [[ $EVENT == pull_request ]]; then
            # It answers for what it changes. What was due before it is for the nights.
            git worktree add --quiet --detach "$RUNNER_TEMP/base" HEAD^
            options+=(--base "$RUNNER_TEMP/base/docs")
          else
            options+=(--max-age 30)
          fi
          .venv/bin/execdocs matrix docs --results docs/results --stages "${options[@]}" \
            2>&1 >> "$GITHUB_OUTPUT" | tee "$RUNNER_TEMP/plan"
          sed 's/^/    /' "$RUNNER_TEMP/plan" >> "$GITHUB_STEP_SUMMARY"
        env:
          ONLY: ${{ inputs.only }}
          ALL: ${{ inputs.all }}
          EVENT: ${{ github.event_name }}
          RUNNERS: ${{ vars.EXECDOCS_RUNNERS || '1,2,4,8' }}
          AT_ONCE: ${{ vars.EXECDOCS_RUNNER_COUNT || 1 }}
          HOURS: ${{ inputs.hours || vars.EXECDOCS_HOURS || 10 }}
          ALLOW_ROOT: ${{ vars.EXECDOCS_ALLOW_ROOT }}
          LACKS: ${{ vars.EXECDOCS_LACKS }}
          # A fork is never shown the secret, which says nothing of the fleet.
          NO_TOKEN: ${{ secrets.HF_TOKEN == '' && (github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository) }}

  small:
    name: Up to one GPU
    needs: plan
    if: needs.plan.outputs.trusted == 'true' && needs.plan.outputs.small != ''
    permissions:
      contents: read
    uses: ./.github/workflows/gpu-stage.yml # zizmor: ignore[self-repository] actionlint refuses `$/`
    with:
      stage: small
      matrix: ${{ needs.plan.outputs.small }}
    secrets:
      HF_TOKEN: ${{ secrets.HF_TOKEN }}

  large:
    name: Several GPUs
    needs: [plan, small]
    if: >-
      !cancelled() && needs.plan.outputs.trusted == 'true' && needs.plan.outputs.large != ''
      && (needs.small.result != 'failure' || inputs.continue-on-error || github.event_name == 'schedule')
    permissions:
      contents: read
    uses: ./.github/workflows/gpu-stage.yml # zizmor: ignore[self-repository] actionlint refuses `$/`
    with:
      stage: large
      matrix: ${{ needs.plan.outputs.large }}
    secrets:
      HF_TOKEN: ${{ secrets.HF_TOKEN }}

  keep:
    name: Keep the records
    needs: [small, large]
    # Only code that is on the default branch may speak for the published site.
    if: >-
      always() && (needs.small.result != 'skipped' || needs.large.result != 'skipped')
      && github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # to push the records branch
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: records-*
          path: results
          merge-multiple: true
      - name: Publish the records
        run: .github/records.sh publish results
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Rebuild the site
        if: vars.READTHEDOCS_PROJECT != ''
        run: |
          curl --fail-with-body --silent --show-error --request POST \
            --header @- <<< "Authorization: Token $TOKEN" \
            "https://$HOST/api/v3/projects/$PROJECT/versions/latest/builds/"
        env:
          HOST: ${{ vars.READTHEDOCS_HOST || 'app.readthedocs.org' }}
          PROJECT: ${{ vars.READTHEDOCS_PROJECT }}
          TOKEN: ${{ secrets.READTHEDOCS_TOKEN }}

  summary:
    name: Sum up
    needs: [small, large]
    if: always() && (needs.small.result != 'skipped' || needs.large.result != 'skipped')
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11"
      - run: make venv
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: records-*
          path: results
          merge-multiple: true
      - name: Report
        run: |
          mkdir -p results
          .venv/bin/execdocs report results --markdown >> "$GITHUB_STEP_SUMMARY"

  # Make this the required check. GitHub takes a skipped job for a pass, so it always runs.
  required:
    name: GPU result
    needs: [plan, small, large, keep, summary]
    if: always()
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - name: Decide
        run: |
          if [[ $RESULTS == *failure* || $RESULTS == *cancelled* ]]; then
            echo "::error::A job failed or was cancelled: $RESULTS"
            exit 1
          elif [[ $DUE == true && $TRUSTED != true ]]; then
            echo "::error::Scenarios are due. A maintainer can run them by pushing this to a branch."
            exit 1
          elif [[ $DEFERRED != 0 ]]; then
            echo "::warning::$DEFERRED scenarios did not fit the budget. They have not run, and stay due."
          fi
        env:
          RESULTS: ${{ join(needs.*.result, ' ') }}
          DUE: ${{ needs.plan.outputs.small != '' || needs.plan.outputs.large != '' || needs.plan.outputs.deferred != '0' }}
          DEFERRED: ${{ needs.plan.outputs.deferred }}
          TRUSTED: ${{ needs.plan.outputs.trusted }}
