# Completion of git-review and of git review, for fish. It is read at start-up, from conf.d, because the
# completion of git in some versions of fish never loads that of git-review.

function __git_review_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    string match -q '*git-review' -- $words[1]
    or set -e words[2..(contains -i -- review $words)]
    git-review __complete $words[2..] "$(string unescape -- $current)" 2>/dev/null | string match -r '.+'
    and return
    set -l flag (string match -r -- '^--[^=]+=' $current)
    printf '%s\n' "$flag"(__fish_complete_path "$(string replace -r -- '^--[^=]+=' '' $current)")
end

complete -c git-review -f -a '(__git_review_complete)'
complete -c git -f -n '__fish_git_using_command review; and __fish_seen_subcommand_from review' -a '(__git_review_complete)'
