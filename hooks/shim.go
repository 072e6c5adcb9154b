package hooks

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

const (
	shebang = "#!/bin/sh\n"
	marker  = "# git-review shim "
)

// PassFile, beside the index, holds the process id of the git whose commit the pre-commit gate has just passed.
const PassFile = "git-review.pass"

// shim is the script that stands in a hook's place.
type shim struct {
	name   string
	binary string
	saved  string // the file name of the hook that runs first, if any
	shell  string // the interpreter that may source the saved hook, if any
}

// render returns the script. Its header holds a checksum, by which any version tells an untouched shim from an edited one.
func (s shim) render() string {
	var b strings.Builder
	fmt.Fprintf(&b, "hook=%s\nreview=%s\n", s.name, quote(s.binary))
	if s.saved != "" {
		b.WriteString(s.chain())
	}
	if s.name == commitMsg {
		b.WriteString(`# Git commits the index that it read right after pre-commit. If the gate passed that, there is nothing new to judge.
pass=${GIT_INDEX_FILE%/*}/` + PassFile + `
if [ "$pass" -nt "$GIT_INDEX_FILE" ] && read -r by <"$pass" && [ "$by" = "$PPID" ]; then
	: >"$pass"
	exit 0
fi
`)
	}
	b.WriteString(`# A shim that another tool moved aside leaves the gate to the shim that called that tool.
case ${GIT_REVIEW_CHAIN-} in *"<$hook $PWD>"*) [ "${0##*/}" = "$hook" ] || exit 0 ;; esac
[ -x "$review" ] || review=$(command -v git-review) || {
	echo "git-review is missing, so the $hook hook refuses; install it again and run: git review install" >&2
	exit 1
}
`)
	run := `exec "$review" hook ` + s.name + ` "$@"`
	if s.saved != "" && readsStdin(s.name) {
		run = `[ -n "$input" ] || ` + run + " </dev/null\n" + run + " <<EOF\n$input\nEOF"
	}
	b.WriteString(run + "\n")
	return header(b.String()) + b.String()
}

func header(body string) string {
	sum := sha256.Sum256([]byte(body))
	return fmt.Sprintf("%s%s%x: `git review uninstall` removes it.\n", shebang, marker, sum[:4])
}

// chain returns the lines that run the saved hook. GIT_REVIEW_CHAIN lists the saved hooks that are running,
// so that one which leads back to a shim is not started again.
func (s shim) chain() string {
	var before, feed string
	if s.name == preCommit {
		before = "GIT_REVIEW_STAGED=$(git write-tree)\nexport GIT_REVIEW_STAGED\n"
	}
	if readsStdin(s.name) {
		before, feed = "input=$(cat) || exit\n", `{ [ -z "$input" ] || printf '%s\n' "$input"; } 2>/dev/null | `
	}
	prepare, run := `	# It runs through a folder of links, in which it has its own name and the same neighbours.
	links=$dir`+linksSuffix+` first=$dir/$saved
	if [ -L "$links/$hook" ]; then
		first=$links/$hook
		for file in "$dir"/* "$dir"/.[!.]*; do
			file=${file##*/}
			[ ! -e "$dir/$file" ] || [ -e "$links/$file" ] || ln -s "../${dir##*/}/$file" "$links/$file"
		done
	fi
`, `"$first" "$@"`
	if s.shell != "" {
		prepare, run = "\t# Sourcing it keeps its $0.\n", s.shell+` -c ". \"\${0%/*}/$saved\"" "$dir/$hook" "$@"`
	}
	return "saved=" + s.saved + "\n" + before + `dir=${0%/*}
[ -e "$dir/$saved" ] || dir=$(git rev-parse --git-path hooks) || exit
step="<$hook $PWD>$saved;"
case ${GIT_REVIEW_CHAIN-} in *"$step"*) step= ;; esac
if [ -n "$step" ] && [ -x "$dir/$saved" ]; then
` + prepare + "\t" + feed + `GIT_REVIEW_CHAIN=${GIT_REVIEW_CHAIN-}$step ` + run + ` || exit
fi
`
}

// parseShim reads a shim that nobody has edited.
func parseShim(text string) (s shim, ok bool) {
	_, body, _ := strings.Cut(strings.TrimPrefix(text, shebang), "\n")
	return shimFields(body), text == header(body)+body
}

func shimFields(text string) shim {
	value := func(key string) string {
		_, rest, _ := strings.Cut("\n"+text, "\n"+key+"=")
		line, _, _ := strings.Cut(rest, "\n")
		return line
	}
	return shim{name: value("hook"), binary: unquote(value("review")), saved: value("saved")}
}

// readsStdin says whether git gives a hook input.
func readsStdin(name string) bool {
	return slices.Contains([]string{"pre-push", "post-rewrite"}, name)
}

// hookNames lists the hooks that can have a shim, those of the gate first.
func hookNames() []string {
	return []string{preCommit, commitMsg, "pre-push", "pre-merge-commit", "post-commit", "post-merge", "post-rewrite"}
}

// quote makes one shell word of any text.
func quote(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func unquote(word string) string {
	if len(word) < 2 || word[0] != '\'' {
		return word
	}
	return strings.ReplaceAll(word[1:len(word)-1], `'\''`, "'")
}
