name: git-review
description: Builds git-review from the action's own checkout and puts it on PATH, so that later steps can run git review.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - shell: bash
      run: |
        export PREFIX="$RUNNER_TEMP/git-review"
        PATH="$PREFIX/bin:$PATH" sh "$GITHUB_ACTION_PATH/install.sh"
        echo "$PREFIX/bin" >>"$GITHUB_PATH"
