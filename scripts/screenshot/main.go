// Command screenshot builds the program, runs example.txtar on a terminal with scripted models, and draws what it
// printed as the README's picture.
//
//	go generate ./scripts/screenshot
package main

//go:generate go run . ../..

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/txtar"

	"gitreview/internal/scripted"
)

const (
	picture = "docs/images/review.svg"
	columns = 100
)

//go:embed example.txtar
var example []byte

func main() {
	arg := cmp.Or(strings.Join(os.Args[1:], " "), ".")
	if arg == "as-model" {
		scripted.Main()
		return
	}
	screen, err := record(arg)
	if err == nil {
		err = os.WriteFile(filepath.Join(arg, picture), []byte(draw(screen)), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// record returns what the example prints, with its colours.
func record(top string) (string, error) {
	home, err := os.MkdirTemp("", "git-review-screenshot-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(home)
	build := exec.Command("go", "build", "-tags=urfave_cli_no_docs", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", home+"/bin/", "./cmd/git-review")
	build.Dir, build.Env, build.Stderr = top, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	archive := txtar.Parse(example)
	self, err := os.Executable()
	if err := errors.Join(err, build.Run(), txtar.Write(archive, home), os.Symlink(self, home+"/bin/model")); err != nil {
		return "", err
	}

	shell := exec.Command("sh", "-ec", string(archive.Comment))
	shell.Dir, shell.Env = home, []string{"HOME=" + home, "PATH=" + home + "/bin:" + os.Getenv("PATH"), "TERM=xterm", "GIT_CONFIG_NOSYSTEM=1"}
	terminal, err := pty.StartWithSize(shell, &pty.Winsize{Cols: columns, Rows: 50})
	if err != nil {
		return "", err
	}
	defer terminal.Close()
	var screen bytes.Buffer
	_, _ = io.Copy(&screen, terminal) // Linux reports a terminal's end as an error
	if err := shell.Wait(); err != nil {
		return "", fmt.Errorf("the example failed: %w\n%s", err, &screen)
	}
	return strings.ReplaceAll(screen.String(), "\r\n", "\n"), nil
}
