# Completion of git-review and of git review, for bash.
# shellcheck shell=bash

# __git_review_reply WORD... CURRENT
__git_review_reply() {
	local current=${!#} candidate before
	current=${current//[\\\"\']/}
	# Bash replaces only what follows the last = or : that breaks words.
	before=${current%"${current##*["${COMP_WORDBREAKS//[^=:]/} "]}"}
	COMPREPLY=()
	while IFS=$'\t' read -r candidate _; do
		printf -v candidate %q "${candidate#"$before"}"
		COMPREPLY+=("${candidate//\\,/,} ")
	done < <(git-review __complete "${@:1:$#-1}" "$current" 2>/dev/null)
}

# Git's completion calls this, and sets these variables.
# shellcheck disable=SC2154
_git_review() {
	local first=$((${__git_cmd_idx:-1} + 1))
	__git_review_reply ${__git_C_args[@]+"${__git_C_args[@]}"} "${words[@]:first:cword-first}" "$cur"
}

# Bash has split the words at = and :, so join those that no space parts.
__git_review_main() {
	local line=" ${COMP_LINE:0:COMP_POINT}" word joined=()
	for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
		[[ $line == [[:space:]]* ]] && joined+=("")
		line=${line#"${line%%[![:space:]]*}"}
		joined[${#joined[@]} - 1]+=${line:0:${#word}}
		line=${line:${#word}}
	done
	__git_review_reply "${joined[@]:1}"
}

complete -o bashdefault -o default -o nospace -F __git_review_main git-review
