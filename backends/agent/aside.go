package agent

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitreview/backends"
	"gitreview/internal/proc"
)

const asideLimit = 15 * time.Second

// aside is the result of a side command, such as a question about the login. A run never depends on one.
type aside struct {
	stdout []byte
	ending // status -1: it did not run to its end
}

// aside runs a side command in an empty directory, with the keys named, once between probes.
func (c *cli) aside(ctx context.Context, keys []string, args ...string) aside {
	c.mu.Lock()
	defer c.mu.Unlock()
	name := strings.Join(args, " ")
	result, ok := c.asked[name]
	if !ok {
		if result = c.runAside(ctx, keys, args); ctx.Err() == nil {
			c.asked[name] = result
		}
	}
	return result
}

func (c *cli) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.asked)
}

func (c *cli) runAside(ctx context.Context, keys, args []string) aside {
	failed := aside{ending: ending{status: -1}}
	argv, err := locate(c.provider.Command)
	if err != nil {
		return failed
	}
	dir, err := newScratch()
	if err != nil {
		return failed
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(ctx, asideLimit)
	defer cancel()
	var result aside
	child := child{argv: append(argv, args...), dir: dir, env: c.env(dir, keys), maxLine: maxEvent}
	result.ending, err = child.run(ctx, func(line []byte) error {
		if result.stdout = append(result.stdout, line...); len(result.stdout) > maxEvent {
			return tooBig()
		}
		return nil
	})
	if err != nil {
		return failed
	}
	return result
}

// unclear is the login of a CLI whose status command named none. Only a plain "no", or a program that cannot
// start, makes it unready: a wrapper may not know the command at all.
func (a aside) unclear(found login) login {
	said := strings.ToLower(oneLine(string(a.stdout) + a.stderr))
	switch {
	case a.status == 126, a.status == 127:
		found.detail = "cannot start: " + oneLine(a.stderr)
	case strings.Contains(said, "not logged in"), signedOut().MatchString(said), a.status == 1 && said == "":
		// A plain "no", which Probe words.
	default:
		found.ready, found.detail = true, "installed; its login could not be checked"
	}
	return found
}

var signedOut = pattern(`"loggedin": ?false`)

// env is a seat's environment with no well-known key but those named, here or by the user.
func (c *cli) env(dir string, keys []string) []string {
	env := withKeys(proc.SeatEnv(dir), c.provider.OtherKeys, slices.Concat(keys, c.provider.KeyEnv))
	env = proc.Set(env, append([]string{"NO_COLOR=1"}, c.vars...)...)
	if c.provider.Account != "" {
		env = proc.Set(env, c.accountVar+"="+c.home())
	}
	return env
}

// home returns the account's directory, which by default is this path in the user's home.
func (c *cli) home(byDefault ...string) string {
	dir := cmp.Or(c.provider.Account, os.Getenv(c.accountVar), filepath.Join(append([]string{"~"}, byDefault...)...))
	if rest, ok := strings.CutPrefix(filepath.ToSlash(dir)+"/", "~/"); ok {
		dir = inHome(rest)
	}
	dir, _ = filepath.Abs(dir)
	return dir
}

// inHome returns a path in the user's home. With no home it is one that cannot exist, never one in the repository.
func inHome(path string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(home, os.DevNull), path)
}

// slurp returns a CLI's own file, or nothing: the CLI is the one to complain about it.
func slurp(path ...string) []byte {
	data, _ := os.ReadFile(filepath.Join(path...))
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}

// gateway returns the host of a base URL, which unlike the rest of it holds no secret, or else the vendor.
func gateway(baseURL, vendor string) string {
	if baseURL == "" {
		return vendor
	}
	if u, err := url.Parse(baseURL); err == nil && u.Host != "" {
		return u.Host
	}
	return "a gateway"
}

// firstSet returns the first of these variables that has a value.
func firstSet(names ...string) string {
	for _, name := range names {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

func (l login) subscription() login {
	l.ready, l.detail, l.billing = true, "signed in to a subscription", backends.Subscription
	return l
}

// billed is a login by the API key in source.
func (l login) billed(source string) login {
	l.ready, l.detail, l.billing = true, "uses the API key in "+source, backends.Billed
	return l
}
