package skill

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWrite(t *testing.T) {
	current, older := sealed(plain(text))+"\n", sealed("an older text\n")+"\n"
	saved := func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") + "\r\n" }
	for name, c := range map[string]struct{ have, state string }{
		"ours":              {current, Unchanged},
		"ours, with CRLF":   {saved(current), Unchanged},
		"older":             {older, Updated},
		"older, with CRLF":  {saved(older), Updated},
		"older, and edited": {"my own " + older, Foreign},
		"added to":          {current + "mine\n", Foreign},
		"another's":         {"---\nname: git-review\n---\n", Foreign},
		"empty":             {"", Foreign},
	} {
		path, want := filepath.Join(t.TempDir(), "SKILL.md"), c.have
		if err := os.WriteFile(path, []byte(c.have), 0o600); err != nil {
			t.Fatal(err)
		}
		if c.state == Updated {
			want = current
		}
		state, err := write(path)
		if got, _ := os.ReadFile(path); state != c.state || err != nil || string(got) != want {
			t.Errorf("%s: %s, %v, and the file holds %.40q", name, state, err, got)
		}
	}
}
