package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/backends/registry"
	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/jobs"
	"gitreview/internal/panel"
	"gitreview/internal/qa/suite"
	"gitreview/internal/review"
	"gitreview/internal/subject"
	"gitreview/internal/visual/pixels"
	"gitreview/lenses"
)

// values lists what completion may offer for a flag or an argument.
type values struct {
	list  func(*sources) []Entry
	joint string // what may join several in one word
}

// sources is where values are read from.
type sources struct {
	*call
	task string
}

// flagValues goes by the flag's name, and then by the word that stands for its value. It is nil for a file or free text.
func flagValues(flag cli.Flag) *values {
	switch flag.Names()[0] {
	case "task":
		return tasks()
	case "preset":
		return oneOf(config.Presets...)
	case "validate":
		return oneOf(review.Validations...)
	case "kind":
		return oneOf(suite.Kinds()...)
	case "expect":
		return oneOf(pixels.Expectations()...)
	case "storage":
		return oneOf(storages()...)
	case "fixer":
		return oneOf("claude", "codex")
	}
	switch placeholder(flag) {
	case "REF", "REV":
		return refs()
	case "ROLE":
		return &values{roles, ","}
	case "MODEL", "PROVIDER[:MODEL]":
		return &values{models, ","}
	case "LEVEL":
		return &values{oneOf(config.Efforts...).list, "="}
	case "FORMAT": // each command's own, which its help lists
		_, names, _ := strings.Cut(flag.(cli.DocGenerationFlag).GetUsage(), ": ")
		return oneOf(strings.Split(names, ", ")...)
	case "PRIORITY":
		return oneOf(priorities()...)
	}
	return nil
}

func (s *sources) ofFlag(flag cli.Flag, lead, current string) []Entry {
	if v := flagValues(flag); v != nil {
		return s.offer(v, lead, current)
	}
	return nil
}

// offer returns the values as whole words: after the lead, and after those that the current word has joined so far.
func (s *sources) offer(v *values, lead, current string) []Entry {
	if i := strings.LastIndex(current, v.joint); v.joint != "" && i >= 0 {
		lead += current[:i+len(v.joint)]
	}
	found := v.list(s)
	for i := range found {
		found[i].Term = lead + found[i].Term
	}
	return found
}

func bare(words []string) (found []Entry) {
	for _, word := range words {
		found = append(found, Entry{Term: word})
	}
	return found
}

func oneOf(words ...string) *values {
	return &values{list: func(*sources) []Entry { return bare(words) }}
}

// inRepository offers nothing outside one.
func inRepository(list func(*workspace) []Entry) func(*sources) []Entry {
	return func(s *sources) []Entry {
		w, err := subject.Open(".", s.task)
		if err != nil {
			return nil
		}
		defer w.Close()
		return list(w)
	}
}

func refs() *values {
	return &values{joint: "..", list: inRepository(func(w *workspace) []Entry {
		all, _ := w.Repo.Refs("refs/heads", "refs/remotes", "refs/tags")
		names := []string{"HEAD"}
		for _, ref := range all {
			names = append(names, strings.SplitN(ref.Name, "/", 3)[2])
		}
		return bare(names)
	})}
}

func remotes() *values {
	return &values{list: inRepository(func(w *workspace) []Entry {
		urls, _ := w.Repo.RemoteURLs()
		return bare(slices.Sorted(maps.Keys(urls)))
	})}
}

func tasks() *values {
	const pages = 8
	return &values{list: inRepository(func(w *workspace) []Entry {
		names, _ := w.Notes.Tasks(pages)
		return bare(names)
	})}
}

// findings offers those of the task's latest iterations that are in one of the states, or with none given, in any.
func findings(states ...string) *values {
	return &values{list: inRepository(func(w *workspace) (found []Entry) {
		code, _ := w.Task()
		task, _ := w.Notes.Task(code, 1)
		var ids []string
		for _, it := range task.Iterations {
			ids = slices.Concat(ids, it.Open, it.New, it.Fixed)
		}
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			if d, _ := w.Notes.Dossier(id); len(d.Raises) > 0 {
				if f := gate.Recall(d); states == nil || slices.Contains(states, f.State) {
					found = append(found, Entry{id, f.Title})
				}
			}
		}
		return found
	})}
}

func roles(s *sources) []Entry {
	own := inRepository(func(w *workspace) []Entry {
		head, _ := w.Head()
		from, _ := w.LensSource(head)
		set, _ := w.Lenses(from)
		return bare(set.Roles())
	})(s)
	if own == nil {
		return bare(lenses.BuiltIn())
	}
	return own
}

func providerNames(user *config.User) []string {
	names := slices.Collect(maps.Keys(user.Providers))
	for _, p := range registry.Builtin() {
		names = append(names, p.Name)
	}
	return names
}

// fromSettings offers the names that the user's settings give, each once.
func fromSettings(list func(*config.User) []string) []Entry {
	user, err := config.Load()
	if err != nil {
		user = config.Default()
	}
	return bare(slices.Compact(slices.Sorted(slices.Values(list(user)))))
}

func providers() *values {
	return &values{list: func(*sources) []Entry { return fromSettings(providerNames) }}
}

func models(*sources) []Entry {
	return fromSettings(func(user *config.User) []string {
		return slices.Concat(providerNames(user), user.Models, slices.Collect(maps.Keys(user.Aliases)))
	})
}

func jobIDs() *values {
	return &values{list: func(*sources) (found []Entry) {
		list, _ := jobs.List()
		for _, j := range list {
			found = append(found, Entry{j.ID, strings.Join(j.Args, " ")})
		}
		return found
	}}
}

func sessionIDs() *values {
	return &values{list: func(s *sources) (found []Entry) {
		if list, err := panel.List(s.task); err == nil {
			for _, session := range list.Sessions {
				found = append(found, Entry{session.ID, session.Topic})
			}
		}
		return found
	}}
}
