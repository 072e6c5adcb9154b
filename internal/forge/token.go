package forge

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"gitreview/internal/auth"
	"gitreview/internal/fault"
	"gitreview/internal/proc"
)

// credential gives a site's token when a request needs it. The zero value is none.
type credential struct {
	source string // for people; never the token
	token  func(context.Context) (string, error)
	app    *App // if it is an app's
}

func fixed(token, source string) credential {
	return credential{source: source, token: func(context.Context) (string, error) { return token, nil }}
}

// credential finds the token: in the environment, else an app's if it is to publish, else gh's.
func (r Repository) credential(ctx context.Context, publish bool, notify func(string)) (credential, error) {
	token, source, err := auth.Variable(r.tokenEnv...)
	if err == nil && !auth.WellFormed(token) {
		err = fault.Usage.Errorf("the token in %s holds a space or a character that is not ASCII; copy it again", source)
	}
	if token != "" || err != nil {
		return fixed(token, source), err
	}
	if r.Kind == GitHub {
		app, err := LoadApp(r.Site)
		if publish && (app != nil || err != nil) {
			return app.credential(r, "write", notify), err
		}
		if token := ghToken(ctx, r.Web().Hostname()); token != "" {
			return fixed(token, "gh auth token"), nil
		}
		if app != nil { // a public repository can be read where the app is not installed
			if c := app.credential(r, "read", notify); c.works(ctx) {
				return c, nil
			}
		}
	}
	if publish {
		return credential{}, fault.Usage.Errorf("--publish needs a token for %s; %s", r.Host, r.tokenAdvice())
	}
	return credential{}, nil
}

func (c credential) works(ctx context.Context) bool {
	_, err := c.token(ctx)
	return err == nil
}

// ghToken returns gh's stored login for a host. Variables are kept from gh, which would give them out for other hosts.
func ghToken(ctx context.Context, host string) string {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	var out strings.Builder
	env := proc.Unset(os.Environ(), "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
	err := proc.Run(ctx, proc.Command{Argv: []string{"gh", "auth", "token", "--hostname", host}, Env: env, Stdout: &out})
	if token := strings.TrimSpace(out.String()); err == nil && auth.WellFormed(token) {
		return token
	}
	return ""
}

func (s Site) tokenAdvice() string {
	advice := fmt.Sprintf("name its variable with token_env under [forges.%q] in your own config.toml", s.Host)
	if len(s.tokenEnv) > 0 {
		advice = "set " + s.tokenEnv[0]
	}
	if s.Kind == GitHub {
		advice += ", or run gh auth login"
	}
	return advice
}
