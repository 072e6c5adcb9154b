package board

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gitreview/backends"
	"gitreview/internal/config"
	"gitreview/internal/fault"
)

func TestDeal(t *testing.T) {
	pinned := []config.Seat{{Role: "security", Model: "x:p"}}
	for name, c := range map[string]struct {
		models    string
		pins      []config.Seat
		opts      Options
		minModels int
		want      string
	}{
		"one model fills every role": {models: "x:a", want: "correctness=x:a security=x:a tests=x:a"},
		"in turn":                    {models: "x:a x:b", want: "correctness=x:a security=x:b tests=x:a"},
		"the rest are the reserve":   {models: "x:a x:b x:c", opts: Options{Pool: 2}, want: "correctness=x:a security=x:b"},
		"a pin keeps to its role":    {models: "x:a", pins: pinned, want: "correctness=x:a security=x:p tests=x:a"},
		"pins alone":                 {pins: pinned, want: "correctness=x:p security=x:p tests=x:p"},
		"a pin adds its role":        {models: "x:a", pins: pinned, opts: Options{Pool: 1}, want: "correctness=x:a security=x:p"},
		"an absent pin":              {models: "x:a", pins: []config.Seat{{Role: "correctness", Model: "codex"}}, opts: Options{Pool: 1}, want: "correctness=x:a"},
		"-m outranks a pin":          {models: "x:a", pins: pinned, opts: Options{Models: []string{"x:m"}, Pool: 2}, want: "correctness=x:m security=x:m"},
		"every -m model sits":        {opts: Options{Models: []string{"x:a, x:b", "X:c", "x:a"}, Pool: 2}, want: "correctness=x:a correctness=x:c security=x:b"},
		"min models":                 {models: "x:a x:v/A x:b x:c", opts: Options{Pool: 1}, minModels: 2, want: "correctness=x:a correctness=x:b"},
		"too few for min models":     {models: "x:a", opts: Options{Pool: 1}, minModels: 5, want: "correctness=x:a"},
		"heavy doubles":              {models: "x:a x:b", opts: Options{Preset: "heavy", Pool: 3}, want: "correctness=x:a correctness=x:b security=x:b security=x:a tests=x:a"},
		"a double is another model":  {models: "x:a x:v/a", opts: Options{Preset: "heavy", Pool: 1}, want: "correctness=x:a"},
		"aliases":                    {models: "quick x:a", opts: Options{Pool: 2}, want: "correctness=x:q:8b security=x:a"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, strings.Fields(c.models)...)
			w.user.Board, w.user.Aliases = c.pins, map[string]string{"quick": "small", "small": "x:q:8b"}
			b := w.board(c.opts)
			seats, err := b.Deal(t.Context(), b.Roles(), c.minModels)
			if got := layout(seats); err != nil || got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestPresetsAndEffort(t *testing.T) {
	for _, c := range []struct {
		opts         Options
		setting, pin string
		roles        int
		effort       string
	}{
		{roles: 3, effort: "medium"},
		{opts: Options{Preset: "standard"}, roles: 6, effort: "high"},
		{opts: Options{Preset: "heavy"}, setting: "low", roles: 10, effort: "xhigh"},
		{opts: Options{Pool: 99}, setting: "low", roles: 10, effort: "low"},
		{setting: "low", pin: "max", roles: 3, effort: "max"},
		{opts: Options{Effort: []string{"High"}}, pin: "max", roles: 3, effort: "high"},
		{opts: Options{Effort: []string{"x=low,high", "oc=max"}}, roles: 3, effort: "low"},
	} {
		w := newWorld(t)
		w.user.Effort, w.user.Board = c.setting, []config.Seat{{Role: "correctness", Model: "x", Effort: c.pin}}
		b := w.board(c.opts)
		seats, err := b.Deal(t.Context(), b.Roles(), 1)
		must(t, err)
		if len(b.Roles()) != c.roles || seats[0].Effort != c.effort {
			t.Errorf("%+v: %d roles at %s", c, len(b.Roles()), seats[0].Effort)
		}
	}
}

func TestBadNames(t *testing.T) {
	table := func(p config.Provider) config.User { return config.User{Providers: map[string]config.Provider{"p": p}} }
	for want, c := range map[string]struct {
		user config.User
		opts Options
	}{
		`did you mean "claude"`:    {opts: Options{Models: []string{"cluade:opus"}}},
		`did you mean "heavy"`:     {opts: Options{Preset: "hevy"}},
		`did you mean "high"`:      {opts: Options{Effort: []string{"hihg"}}},
		`did you mean "codex"`:     {opts: Options{Effort: []string{"codx=low"}}},
		"-m names no model":        {opts: Options{Models: []string{" ,"}}},
		"--pool is -1":             {opts: Options{Pool: -1}},
		"is in disabled_providers": {user: config.User{DisabledProviders: []string{"oc"}}, opts: Options{Models: []string{"opencode"}}},
		"disabled_providers: unkn": {user: config.User{DisabledProviders: []string{"cluade"}}},
		"leads back to itself":     {user: config.User{Models: []string{"a"}, Aliases: map[string]string{"a": "b", "b": "a"}}},
		"[[board]] security":       {user: config.User{Board: []config.Seat{{Role: "security", Model: "nobody"}}}},
		"has no kind":              {user: table(config.Provider{})},
		`did you mean "openai"`:    {user: table(config.Provider{Kind: "opnai"})},
		"has no command":           {user: table(config.Provider{Kind: "exec"})},
		"has no address":           {user: table(config.Provider{Kind: "openai"})},
		"is a relative path":       {user: table(config.Provider{Kind: "claude", Accounts: []string{"work"}})},
		"only an agent CLI":        {user: table(config.Provider{Kind: "anthropic", Accounts: []string{"a"}})},
	} {
		c.user.Preset, c.opts.User = "light", &c.user
		_, err := New(c.opts)
		if contains(t, err, want); fault.KindOf(err) != fault.Usage {
			t.Errorf("%v is not a usage error", err)
		}
	}
}

func TestDiscovery(t *testing.T) {
	w := newWorld(t)
	found := func() string {
		models, _ := w.board(Options{}).Models(t.Context())
		return names(models)
	}
	contains(t, w.review(Options{}), "give -m x")
	w.wantCalls("")
	w.user.Providers = nil
	err := w.review(Options{})
	if contains(t, err, "sign in", "doctor"); !errors.Is(err, ErrNoModel) || fault.KindOf(err) != fault.Undecided {
		t.Errorf("with nothing: %v", err)
	}
	w.routes["ollama"], w.keys["openai"] = backends.Route{}, "key"
	contains(t, w.review(Options{}), "openai: not installed")
	w.routes["openai"] = backends.Route{}
	if got := found(); got != "openai" {
		t.Errorf("with a key: %q", got)
	}
	w.routes["claude"] = backends.Route{}
	if got := found(); got != "claude" {
		t.Errorf("with a key and a CLI: %q", got)
	}
	w.user.DisabledProviders = []string{"claude"}
	if got := found(); got != "openai" {
		t.Errorf("with the CLI disabled: %q", got)
	}
}

func TestAListedModelThatIsNotReady(t *testing.T) {
	w := newWorld(t, "codex", "x")
	must(t, w.review(Options{}))
	contains(t, w.said(Notice), "skipping codex: not installed; install it")
	contains(t, w.review(Options{Models: []string{"codex"}}), "no model is available: codex: not installed; install it")
}

func TestLocalOnly(t *testing.T) {
	w := newWorld(t, "claude", "x")
	w.user.LocalOnly, w.routes["claude"] = true, backends.Route{}
	w.fail(map[string]*backends.Failure{"x": backends.Unavailable.Failf("down")})
	contains(t, w.review(Options{}), "x: down")
	w.wantCalls("x")

	named := w.review(Options{Models: []string{"x,claude"}})
	w.user.Models = []string{"claude"}
	for _, err := range []error{named, w.review(Options{})} {
		if contains(t, err, "local_only", "claude"); fault.KindOf(err) != fault.Usage {
			t.Errorf("%v is not a usage error", err)
		}
	}
}

func TestSeatingAndDoctor(t *testing.T) {
	w := newWorld(t, "x:a", "x:b", "x:c", "codex")
	w.user.DisabledProviders = []string{"pi"}
	w.fail(map[string]*backends.Failure{"x:a": backends.Quota.Failf("spent")})
	must(t, w.review(Options{}))

	b := w.board(Options{})
	s, err := b.Seating(t.Context(), []string{"tests"}, 1)
	if err != nil || layout(s.Seats) != "tests=x:b" || names(s.Reserve) != "x:c" || len(s.Skipped) != 2 {
		t.Errorf("seating = %+v, %v", s, err)
	}
	reports := b.Doctor(t.Context())
	for name, want := range map[string]string{"x": StateCooling, "pi": StateDisabled, "codex": StateUnavailable} {
		r := reports[slices.IndexFunc(reports, func(r ProviderReport) bool { return r.Name == name })]
		if r.State != want || r.Remedy == "" {
			t.Errorf("%s = %+v, want %s and a remedy", name, r, want)
		}
	}
	w.wantCalls("")
}
