#!/bin/sh
# Builds git-review and puts it, its man page and its completions under ${PREFIX:-$HOME/.local}. Needs Go and git, and no root.
set -eu

usage() {
	echo 'usage: [PREFIX=DIR] install.sh [GIT_URL | --uninstall]'
	echo "Builds git-review from this clone, or from GIT_URL, into PREFIX/bin (default: ~/.local/bin)."
	echo "The man page and the completions go under PREFIX/share. --uninstall removes them all."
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

# each_extra COMMAND runs COMMAND SOURCE TARGET for each file that goes with the program.
each_extra() {
	"$1" docs/man/git-review.1 "$share/man/man1/git-review.1"
	"$1" internal/completion/git-review.bash "$data/bash-completion/completions/git-review"
	"$1" internal/completion/git-review.zsh "$share/zsh/site-functions/_git-review"
	"$1" internal/completion/git-review.fish "$data/fish/vendor_conf.d/git-review.fish"
}

make_dir() { { mkdir -p -- "$1" && [ -w "$1" ]; } 2>/dev/null || fail "cannot write to $1; set PREFIX to a directory of yours"; }

check_extra() {
	[ -f "$source/$1" ] || fail "the source has no $1, and nothing was installed; use the install.sh that came with it"
	make_dir "${2%/*}"
}

copy_extra() { rm -f "$2" && cp -- "$source/$1" "$2" && chmod 644 "$2"; }

remove_extra() { rm -f "$2"; }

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
	# Most builds of man look in share/man beside each directory on PATH, unless MANPATH says otherwise.
	if command -v man >/dev/null && ! PATH=$bin:$PATH man -w git-review >/dev/null 2>&1; then
		warn "man does not find the page that git review --help shows; add this to your shell's profile: export MANPATH=$(quote "$share/man"):\"\$MANPATH\""
	fi
	if [ "$(basename -- "${SHELL:-sh}")" = zsh ] && [ "$share" != /usr/local/share ]; then
		echo "For completion in zsh, put this before compinit in ~/.zshrc: fpath+=($(quote "$share/zsh/site-functions"))"
	fi
}

case $#:${1-} in
1:-h | 1:--help)
	usage
	exit 0
	;;
0: | 1:[!-]* | 1:--uninstall) ;;
*)
	usage >&2
	exit 2
	;;
esac

check_tools
[ -n "${PREFIX:-${HOME-}}" ] || fail 'HOME is not set; set PREFIX to where bin/git-review should go'
bin=${PREFIX:-$HOME/.local}/bin
[ "${1-}" != --uninstall ] || [ -d "$bin" ] || fail "there is no $bin; set PREFIX as it was for the install"
make_dir "$bin"
bin=$(CDPATH='' cd -- "$bin" && pwd)
share=${bin%/bin}/share
data=$share
[ -n "${PREFIX-}" ] || data=${XDG_DATA_HOME:-$share} # where bash and fish look
name=git-review$(cd / && GOOS='' go env GOEXE)
target=$bin/$name
if { [ -e "$target" ] || [ -L "$target" ]; } && ! ours "$target"; then
	fail "$target is another program (OpenStack's Gerrit tool has the same name); move it away, or set PREFIX"
fi

if [ "${1-}" = --uninstall ]; then
	[ -e "$target" ] || fail "there is no $target; set PREFIX as it was for the install"
	each_extra remove_extra
	rm -f "$target"
	echo "Removed $target, its man page and its completions. Your settings, and each repository's hooks and notes, stay."
	exit 0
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
each_extra check_extra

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
each_extra copy_extra
echo "Installed $installed as $target, with its man page and completions"
check_reach
