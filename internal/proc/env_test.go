package proc_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"gitreview/internal/proc"
)

func TestSeatEnv(t *testing.T) {
	var local strings.Builder
	if err := proc.Run(t.Context(), proc.Command{Argv: []string{"git", "rev-parse", "--local-env-vars"}, Stdout: &local}); err != nil {
		t.Fatal(err)
	}
	for _, name := range append(strings.Fields(local.String()), "REVIEW_SKIP", "GIT_CONFIG_KEY_0", "GIT_CONFIG_VALUE_0", "PWD") {
		t.Setenv(name, "leak")
	}
	bin, dir := t.TempDir(), t.TempDir()
	t.Setenv("PATH", strings.Join([]string{".", bin, "", "node_modules/.bin"}, string(os.PathListSeparator)))
	t.Setenv("GIT_SSH_COMMAND", "kept")

	env := proc.SeatEnv(dir)
	for _, entry := range env {
		if strings.HasSuffix(entry, "=leak") {
			t.Errorf("%s was passed on", entry)
		}
	}
	for _, want := range []string{"PWD=" + dir, "GIT_REVIEW_SEAT=1", "PATH=" + bin, "GIT_SSH_COMMAND=kept"} {
		if !slices.Contains(env, want) {
			t.Errorf("%s is missing", want)
		}
	}
}
