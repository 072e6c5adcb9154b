// Command manual writes the man page and the command reference from the program's own help.
//
//	go generate ./scripts/manual
package main

//go:generate go run . ../..

import (
	"embed"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
	"unicode"

	"gitreview/internal/cli"
)

//go:embed *.tmpl
var templates embed.FS

// pages are made each from the template of its name.
var pages = []string{"docs/commands.md", "docs/man/git-review.1"}

func main() {
	top := "."
	if len(os.Args) > 1 {
		top = os.Args[1]
	}
	for _, page := range pages {
		text, err := generate(page)
		if err == nil {
			err = os.WriteFile(filepath.Join(top, page), []byte(text), 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func generate(page string) (string, error) {
	name := filepath.Base(page) + ".tmpl"
	t, err := template.New(name).Funcs(template.FuncMap{
		"below": below, "sentence": sentence, "roff": roff, "markdown": markdown,
		"lines":  func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }) },
		"anchor": strings.NewReplacer(" ", "-").Replace,
		"cell":   strings.NewReplacer("|", `\|`).Replace,
	}).ParseFS(templates, name)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = t.Execute(&text, cli.Describe())
	return text.String(), err
}

// below lists the commands under one, each before its own.
func below(h cli.Help) (all []cli.Help) {
	for _, sub := range h.Commands {
		all = append(append(all, sub), below(sub)...)
	}
	return all
}

func sentence(text string) string {
	runes := []rune(text)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes) + "."
}

// roff escapes one line of text. A plain hyphen could be set as a dash, which no shell takes.
func roff(text string) string {
	text = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, `"`, `\(dq`).Replace(text)
	if strings.HasPrefix(text, ".") {
		return `\&` + text
	}
	return text
}

// literal finds the flags and variables in prose.
var literal = regexp.MustCompile(`(^|[ (])(--[a-z][a-z-]*|\$[A-Z_]+)`)

// markdown escapes one line of text.
func markdown(text string) string {
	text = strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`, "[", `\[`, "`", "\\`").Replace(text)
	return literal.ReplaceAllString(text, "$1`$2`")
}
