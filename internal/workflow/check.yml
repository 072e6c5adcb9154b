# Written by git review install --ci. Make the job "git-review" a required check.
name: git-review

# This event takes the workflow from the default branch, so a pull request cannot edit its own check.
# Never check out or run the pull request's code in it.
on:
  pull_request_target:
    types: [opened, reopened, synchronize, edited]

permissions:
  contents: read
  pull-requests: read

jobs:
  git-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: OWNER/NAME@REF
      - run: git review sync --fetch-only
      - run: git review check --pr "$PR" --head "$HEAD"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PR: ${{ github.event.pull_request.number }}
          HEAD: ${{ github.event.pull_request.head.sha }}
