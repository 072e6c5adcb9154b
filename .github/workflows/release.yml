# A tag such as v1.2.3 becomes a draft release. This passes actionlint, and has never run on a hosted runner.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: The source names this release
        run: |
          version=${GITHUB_REF_NAME#v}
          grep -F "const Release = \"${version%%-*}\"" internal/config/version.go
      - run: go test -timeout 30m ./...
      - run: go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./cmd/git-review
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
