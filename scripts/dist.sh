#!/bin/sh
# Builds every file of a release into dist/, and publishes nothing. The arguments go to GoReleaser.
set -eu
cd "$(dirname "$0")/.."

# In a repository with no remote, GoReleaser reads no commit either, and would stamp the version "none".
if ! git ls-remote --get-url >/dev/null 2>&1; then
	export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.url GIT_CONFIG_VALUE_0="$PWD"
fi
exec goreleaser release --snapshot --clean --timeout 60m "$@"
