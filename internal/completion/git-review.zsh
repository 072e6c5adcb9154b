#compdef git-review
#description put a change before several models
# Completion of git-review and of git review, for zsh. Its completion of git calls this function by its name.

_git-review() {
	local line
	local -a candidates
	for line in ${(f)"$(git-review __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
		candidates+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}")
	done
	if (($#candidates)); then
		_describe 'git review' candidates
	else
		compset -P 1 '--*='
		_files
	fi
}

if [[ $funcstack[1] == _git-review ]]; then # found on fpath
	_git-review "$@"
else
	compdef _git-review git-review
fi
