name: Check and review personas
description: Checks a repository's agents, and flags what a change does to their boundaries and access.

inputs:
  path:
    description: The folder or file to check and review.
    default: .
  base:
    description: >-
      The branch, tag or commit to compare with. By default it is a pull request's base, else the default
      branch. On the default branch, it is the commit before the push.
    default: ""
  strict:
    description: With "false", an open risk is a warning and does not fail the job.
    default: "true"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install persona-tui
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # -I keeps the modules of the repository under review from being imported.
        folder="$RUNNER_TEMP/persona-tui"
        "$PYTHON" -I -m venv "$folder/venv"
        "$folder/venv/bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        # Only this command goes on the PATH, so that later steps keep their own Python.
        mkdir -p "$folder/bin"
        ln -sf "$folder/venv/bin/persona-tui" "$folder/bin/"
        echo "$folder/bin" >> "$GITHUB_PATH"

    - name: Check
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
      run: persona-tui check --github -- "${INPUT_PATH:-.}"

    - name: Review
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_STRICT: ${{ inputs.strict }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE_PUSH: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        base="${INPUT_BASE:-${GITHUB_BASE_REF:-$QUEUE_BASE}}"
        if [[ -z "$base" && "$GITHUB_REF" != "refs/heads/$DEFAULT_BRANCH" ]]; then
          # The whole branch counts, or a second push would hide the risks of the first.
          base="$DEFAULT_BRANCH"
        elif [[ -z "$base" && "$BEFORE_PUSH" =~ [^0] ]]; then
          base="$BEFORE_PUSH"
        fi
        if [[ -z "$base" ]]; then
          echo "::warning::Nothing was reviewed: this event has no earlier commit. Set the input base."
          exit 0
        fi

        # The review starts at the merge base, and reads the trailers of every commit since.
        if [[ "$(git rev-parse --is-shallow-repository)" == true ]]; then
          git fetch --quiet --no-tags --unshallow origin
        fi
        if git show-ref --quiet --verify "refs/remotes/origin/$base"; then
          base="origin/$base"
        elif ! git rev-parse --quiet --verify --end-of-options "$base^{commit}" > /dev/null; then
          if ! git fetch --quiet --no-tags origin -- "${base#origin/}"; then
            echo "::error::The base could not be fetched. Set the input base to a branch, tag or commit."
            exit 1
          fi
          base="$(git rev-parse FETCH_HEAD)"
        fi
        if [[ "$GITHUB_EVENT_NAME" == pull_request_target ]] && git merge-base --is-ancestor HEAD "$base"; then
          echo "::error::The checkout is the base, not the pull request. Run on pull_request instead."
          exit 1
        fi

        review=(persona-tui review "--from=$base" --to=HEAD)
        "${review[@]}" --markdown -- "${INPUT_PATH:-.}" >> "$GITHUB_STEP_SUMMARY"
        if [[ "$INPUT_STRICT" != false ]]; then
          review+=(--strict)
        fi
        "${review[@]}" --github -- "${INPUT_PATH:-.}"
