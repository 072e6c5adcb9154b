package cli

import (
	"cmp"

	"gitreview/internal/git"
	"gitreview/internal/web/dashboard"
)

func dashboardCommand() *command {
	s := site{name: "dashboard", port: 7930, maxBody: 64 << 10, home: worktreeTop}
	return serving(s, &command{
		name: "dashboard", summary: "browse tasks, diffs, findings and usage in a browser",
		about: "It serves this repository until it is stopped. The URL that it prints holds the key to it.",
		run: func(c *call) error {
			dir, err := worktreeTop(c)
			if err != nil {
				return err
			}
			return c.serve(c.serverContext(), s, dashboard.New(dir), "/", c.announce)
		},
	})
}

// worktreeTop is the top of the working tree, or a bare repository itself.
func worktreeTop(*call) (string, error) {
	layout, err := git.At(".").Layout()
	return cmp.Or(layout.Top, layout.GitDir), err
}
