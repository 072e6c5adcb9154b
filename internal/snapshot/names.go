package snapshot

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
)

// agentNames are the files and folders from which agents, or the runtimes under them, take instructions, settings or code.
const agentNames = "/.agent/.agents/.aider/.amazonq/.augment/.claude/.claude-plugin/.cline/.codex/.continue/.copilot/.crush/.cursor" +
	"/.factory/.gemini/.goose/.junie/.kilocode/.kiro/.omp/.opencode/.pi/.qwen/.roo/.windsurf" +
	"/.aider.conf.yml/.claude.json/.crush.json/.mcp.json/mcp.json/opencode.json/opencode.jsonc/bunfig.toml/.env/.envrc" +
	"/.clinerules/.cursorrules/.goosehints/.roomodes/.roorules/.windsurfrules/.cursorignore/.geminiignore" +
	"/agent.md/agents.md/agents.override.md/claude.md/claude.local.md/gemini.md/qwen.md/copilot-instructions.md/"

// AgentConfig says whether a path in a tree is, or lies under, something that an agent would load by itself.
func AgentConfig(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if agentName(fold(name)) {
			return true
		}
	}
	return false
}

func agentName(folded string) bool {
	if kind, ok := strings.CutPrefix(folded, ".env."); ok {
		return kind != "example" && kind != "sample" && kind != "template"
	}
	return strings.Contains(agentNames, "/"+folded+"/")
}

// allowed says whether a snapshot may hold a tree entry of this name. Git's objects put no limit on names.
func allowed(name string) bool {
	folded := fold(name)
	if name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
		return false
	}
	if runtime.GOOS == "windows" && (folded == "" || !filepath.IsLocal(name) || strings.ContainsAny(name, `\:*?"<>|`) || shortName(name)) {
		return false
	}
	return folded != ".git" && folded != "git~1" && !agentName(folded)
}

// shortName says whether Windows could take a name for the 8.3 alias of another.
func shortName(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	_, number, _ := strings.Cut(stem, "~")
	return len(stem) <= 8 && number != "" && strings.Trim(number, "0123456789") == ""
}

// fold maps the spellings that some file system takes for one name to the same text:
// any letter case, the invisible characters that HFS+ ignores, and the trailing dots and spaces that Windows drops.
func fold(name string) string {
	return strings.TrimRight(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name), ". ")
}
