package git

import "strings"

// Absent says whether dir lies in no repository, as opposed to one that git cannot or will not open.
func Absent(dir string) bool {
	_, err := At(dir).run(call{env: []string{"LC_ALL=C"}}, "rev-parse", "--git-dir")
	return err != nil && strings.Contains(err.Error(), "not a git repository (or any")
}

// InitBare makes an empty directory into a repository with no working tree.
func InitBare(dir string) error {
	_, err := At(dir).run(call{}, "init", "--quiet", "--bare", "--template=")
	return err
}
