package forgetest

import (
	"fmt"
	"strings"
)

// file is a changed file as a forge sees it, with renames found.
type file struct{ path, oldPath, patch string }

// row is a new line that the diff shows.
type row struct{ hunk, old int }

func (f *Forge) head(number int) string {
	return f.git("rev-parse", fmt.Sprintf("refs/pull/%d/head", number))
}

func (f *Forge) mergeBase(number int) string {
	return f.git("merge-base", f.pulls[number].BaseCommit, f.head(number))
}

func (f *Forge) files(number int) (files []file) {
	diff := f.git("-c", "core.quotePath=false", "diff-tree", "-p", "-M", f.mergeBase(number), f.head(number))
	for _, section := range strings.Split("\n"+diff, "\ndiff --git a/")[1:] {
		names, _, _ := strings.Cut(section, "\n")
		var one file
		one.oldPath, one.path, _ = strings.Cut(names, " b/")
		if at := strings.Index(section, "\n@@"); at >= 0 {
			one.patch = section[at+1:]
		}
		files = append(files, one)
	}
	return files
}

func rows(files []file, path string) map[int]row {
	found := map[int]row{}
	for _, f := range files {
		var hunk, before, after int
		for line := range strings.Lines(f.patch) {
			switch {
			case f.path != path:
			case line[0] == '@':
				fields := strings.Fields(line)
				_, _ = fmt.Sscanf(fields[1], "-%d", &before)
				_, _ = fmt.Sscanf(fields[2], "+%d", &after)
				hunk++
			case line[0] == '-':
				before++
			case line[0] == '+':
				found[after] = row{hunk, 0}
				after++
			case line[0] == ' ':
				found[after] = row{hunk, before}
				before, after = before+1, after+1
			}
		}
	}
	return found
}
