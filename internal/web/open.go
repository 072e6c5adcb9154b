package web

import (
	"fmt"
	"os"
	"runtime"

	"gitreview/internal/proc"
)

// Open shows a URL in the user's browser: the program that $BROWSER names, or else the system's choice.
func Open(url string) error {
	argv := []string{"xdg-open", url}
	switch browser := os.Getenv("BROWSER"); {
	case browser != "":
		argv[0] = browser
	case runtime.GOOS == "darwin":
		argv[0] = "open"
	case runtime.GOOS == "windows":
		argv = []string{"rundll32", "url.dll,FileProtocolHandler", url}
	}
	if _, err := proc.Detach(proc.Command{Argv: argv}); err != nil {
		return fmt.Errorf("open a browser: %w; open the URL yourself, or set BROWSER", err)
	}
	return nil
}
