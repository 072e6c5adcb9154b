package agent_test

import (
	"os"
	"path/filepath"
	"testing"

	"gitreview/backends"
	"gitreview/backends/agent"
)

func open(t *testing.T, p backends.Provider) backends.Backend {
	t.Helper()
	p.Name = "mine"
	backend, err := agent.New(p)
	if err != nil {
		t.Fatal(err)
	}
	return backend
}

// write creates an executable file, and the directories above it.
func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
