#!/bin/sh
# Builds git-review and puts it in ${PREFIX:-$HOME/.local}/bin. Needs Go and git, and no root.
set -eu

usage() {
	echo 'usage: [PREFIX=DIR] install.sh [GIT_URL]'
	echo "Builds git-review from this clone, or from GIT_URL, into PREFIX/bin (default: ~/.local/bin)."
}

warn() { printf 'install.sh: %s\n' "$*" >&2; }

fail() {
	warn "$@"
	exit 1
}

# at_least HAVE NEED compares the first two numbers of two versions.
at_least() {
	echo "$1 $2" | awk '{ split($1, h, "."); split($2, n, "."); exit !(h[1] + 0 > n[1] + 0 || h[1] + 0 == n[1] + 0 && h[2] + 0 >= n[2] + 0) }'
}

# ours FILE says whether a program is a build of this project. It does not run it.
ours() { go version -m "$1" 2>/dev/null | grep -q '^[[:space:]]*path[[:space:]].*/cmd/git-review$'; }

quote() { printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"; }

check_tools() {
	command -v git >/dev/null || fail 'git is not on PATH; install git 2.38 or newer'
	have=$(git version | awk '{ print $3 }')
	at_least "$have" 2.38 || fail "git $have is too old; install git 2.38 or newer"
	command -v go >/dev/null || fail 'Go is not on PATH; install it from https://go.dev/dl/'
}

# check_go runs in the source, where a recent Go switches by itself to the toolchain that go.mod asks for.
check_go() {
	need=$(awk '$1 == "go" { print $2 }' go.mod)
	have=$(go version 2>/dev/null) || have=$(cd / && go version)
	have=$(echo "$have" | sed 's/^go version [^0-9]*\([0-9.]*\).*/\1/')
	at_least "$have" "$need" || fail "Go $have is too old; install Go $need or newer from https://go.dev/dl/"
}

# check_reach says what would keep `git review` from running the new program.
check_reach() {
	case :$PATH: in
	*:"$bin":* | *:"$bin"/:*) ;;
	*) warn "$bin is not on PATH; add this to your shell's profile: export PATH=$(quote "$bin"):\"\$PATH\"" ;;
	esac
	# Git looks in its own folder first, and then on PATH.
	for other in "$(git --exec-path)/$name" "$(command -v "$name" || true)"; do
		if [ -x "$other" ] && ! cmp -s "$other" "$target"; then
			warn "git review will run $other, not the one just installed (OpenStack's Gerrit tool has the same name); remove it, or call $target"
		fi
	done
	if expansion=$(git config --get alias.review); then
		warn "your git alias review ($expansion) clashes with this program, which wins once it is on PATH; rename the alias"
	fi
}

case $#:${1-} in
1:-h | 1:--help)
	usage
	exit 0
	;;
0: | 1:[!-]*) ;;
*)
	usage >&2
	exit 2
	;;
esac

check_tools
[ -n "${PREFIX:-${HOME-}}" ] || fail 'HOME is not set; set PREFIX to where bin/git-review should go'
bin=${PREFIX:-$HOME/.local}/bin
{ mkdir -p -- "$bin" && [ -w "$bin" ]; } 2>/dev/null || fail "cannot write to $bin; set PREFIX to a directory of yours"
bin=$(CDPATH='' cd -- "$bin" && pwd)
name=git-review$(cd / && GOOS='' go env GOEXE)
target=$bin/$name
if { [ -e "$target" ] || [ -L "$target" ]; } && ! ours "$target"; then
	fail "$target is another program (OpenStack's Gerrit tool has the same name); move it away, or set PREFIX"
fi

# The build lands beside its target, so that one rename installs it.
stage=$(mktemp -d "$bin/.git-review.XXXXXX")
trap 'rm -rf "$stage"' EXIT
trap 'exit 130' HUP INT TERM

source=$(dirname -- "$0")
if [ $# -eq 1 ]; then
	source=$stage/source
	git clone --quiet -- "$1" "$source" || fail 'the clone failed; check the URL and your access to it'
fi
[ -d "$source/cmd/git-review" ] || fail "${1:-$source} does not hold git-review's source; run install.sh from a clone, or give it the git URL"

(
	CDPATH='' cd -- "$source"
	check_go
	version=$(git --git-dir=.git describe --tags --always --dirty 2>/dev/null) || version=unknown
	# git review install --ci names this very source as its action.
	from=$(git --git-dir=.git config --get remote.origin.url 2>/dev/null |
		sed -nE 's,/*$,,; s,\.git$,,; s,^([a-z+]+://)?([^/]*@)?github\.com[:/]([A-Za-z0-9_-]+/[A-Za-z0-9_.-]+)$,\3,p')
	[ -z "$from" ] || from=$from@$(git --git-dir=.git rev-parse HEAD)
	echo "Building git-review $version" >&2
	CGO_ENABLED=0 GOOS='' GOARCH='' GOWORK=off go build -tags urfave_cli_no_docs -trimpath -buildvcs=false -ldflags "-s -w -X main.version=$version -X main.source=$from" \
		-o "$stage/$name" ./cmd/git-review || fail 'the build failed, and nothing was installed; see the messages above'
)
installed=$("$stage/$name" --version) || fail "the new program does not run from $bin; set PREFIX to another directory"
chmod 755 "$stage/$name"
mv -f "$stage/$name" "$target"
echo "Installed $installed as $target"
check_reach
