// Package skill owns what teaches an agent to use git review: the Agent Skill and its installation, and, in plugin/,
// the Claude Code plugin that carries the same skill.
package skill

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/subject"
)

//go:embed plugin/skills/git-review/SKILL.md
var text string

// Agents lists those that the skill can be installed for.
func Agents() []string { return []string{"claude", "codex", "opencode", "pi"} }

// Installed is what became of each copy of the skill.
type Installed struct {
	V     int    `json:"v"`
	Files []File `json:"files"`
}

// File is one copy, and the agents that read it.
type File struct {
	Path   string   `json:"path"`
	Agents []string `json:"agents"`
	State  string   `json:"state"`
}

// The states of a file.
const (
	Written   = "installed"
	Updated   = "updated"
	Unchanged = "unchanged"
	Foreign   = "foreign" // not ours, or edited since; it is left alone
)

// Install writes the skill for some agents, or all of them: in a project's directory, or with none in the user's home.
// A foreign file does not stop the others, and the result is returned with its refusal.
func Install(agents []string, project string) (*Installed, error) {
	files, err := places(agents, project)
	if err != nil {
		return nil, err
	}
	var refusal error
	for i := range files {
		if files[i].State, err = write(files[i].Path); err != nil {
			return nil, fault.Undecided.Errorf("%w; make that directory writable", err)
		}
		if files[i].State == Foreign {
			refusal = fault.Refused.Errorf("%s is not ours or has been edited, so it was left as it is; move it away and run this again", files[i].Path)
		}
	}
	return &Installed{1, files}, refusal
}

// places returns where the agents look. All but Claude Code share one directory.
func places(agents []string, project string) (files []File, err error) {
	root, claude := project, ""
	if project == "" {
		if root, err = os.UserHomeDir(); err != nil {
			return nil, fault.Usage.Errorf("%w; set it, or use --project", err)
		}
		claude = os.Getenv("CLAUDE_CONFIG_DIR")
	}
	if len(agents) == 0 {
		agents = Agents()
	}
	for _, agent := range agents {
		dir := filepath.Join(root, ".agents")
		if agent = strings.ToLower(agent); agent == "claude" {
			dir = cmp.Or(claude, filepath.Join(root, ".claude"))
		} else if !slices.Contains(Agents(), agent) {
			return nil, fault.Unknown("agent", agent, Agents())
		}
		path := filepath.Join(dir, "skills", "git-review", "SKILL.md")
		if i := slices.IndexFunc(files, func(f File) bool { return f.Path == path }); i < 0 {
			files = append(files, File{Path: path, Agents: []string{agent}})
		} else if !slices.Contains(files[i].Agents, agent) {
			files[i].Agents = append(files[i].Agents, agent)
		}
	}
	return files, nil
}

const sealStart = "\n<!-- git review install-skill updates this file for as long as it is not edited: "

// sealed ends a text with its own hash, by which any later version knows it for ours and untouched.
func sealed(body string) string { return body + sealStart + gate.Digest(16, body) + " -->" }

// plain undoes what an editor or a checkout may do to a text.
func plain(s string) string { return strings.ReplaceAll(config.Text(s), "\r\n", "\n") }

const maxFile = 1 << 20

func write(path string) (state string, err error) {
	want := sealed(plain(text))
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Written, replace(path, want)
	}
	if err != nil {
		return "", err
	}
	have, _ := subject.ReadRegular(path, maxFile) // what cannot be read is not ours
	have = strings.TrimSpace(plain(have))
	switch body, _, _ := strings.Cut(have, sealStart); {
	case have == want:
		return Unchanged, nil
	case have != sealed(body) || !info.Mode().IsRegular():
		return Foreign, nil
	}
	return Updated, replace(path, want)
}

// replace writes a file whole or not at all, since half of one would look edited.
func replace(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return config.Replace(path, []byte(content+"\n"), 0o644)
}
