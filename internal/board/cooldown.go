package board

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"gitreview/backends"
	"gitreview/internal/config"
)

const (
	quotaCooldown = 30 * time.Minute // where the provider gives no reset time
	authCooldown  = 5 * time.Minute
	maxCooldown   = 8 * 24 * time.Hour // a weekly quota fits

	noCooldownEnv = "REVIEW_NO_COOLDOWN"
	tryAnyway     = "set " + noCooldownEnv + "=1 to try it anyway"
)

// Cooldown is a time for which a model is not asked on one account.
type Cooldown struct {
	Model   string               `json:"model"`
	Account string               `json:"account,omitempty"`
	Kind    backends.FailureKind `json:"failure"`
	Reason  string               `json:"reason"`
	Until   time.Time            `json:"until"`
}

func (c Cooldown) String() string {
	layout := "15:04"
	if time.Until(c.Until) > 12*time.Hour {
		layout = "Mon 2 Jan 15:04"
	}
	return fmt.Sprintf("cooling down until %s (%s: %s)", c.Until.Local().Format(layout), c.Kind, c.Reason)
}

// refusal is the failure of a call that the cooldown kept from being made.
func (c Cooldown) refusal() *backends.Failure {
	return &backends.Failure{Kind: c.Kind, Message: c.String() + "; " + tryAnyway, RetryAfter: time.Until(c.Until)}
}

// cooldowns keeps each one in a file of its own, which is replaced whole, so parallel runs need no lock.
type cooldowns struct {
	own sync.Map // by path: what this run has learnt, which outranks the file and holds without it
}

func coolsDown(f *backends.Failure) bool {
	return f.Kind == backends.Quota || f.Kind == backends.Auth || f.Kind == backends.Transient && f.RetryAfter > longWait
}

// cooldownDir is named for all that picks an account, so a new key or address starts afresh.
func cooldownDir(p *provider, a *account) string {
	return filepath.Join(config.StateDir(), "cooldowns", digest(p.Name, p.Kind, p.BaseURL, p.Key, p.Command, a.dir))
}

func cooldownPath(m *Model, a *account) string {
	return filepath.Join(cooldownDir(m.provider, a), digest(m.asked)+".json")
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:8])
}

// readCooldown takes a file that is missing or damaged for a cooldown long past.
func readCooldown(path string) (c Cooldown) {
	if config.ReadStored(path, &c) != nil {
		return Cooldown{}
	}
	return c
}

func (c Cooldown) active() bool { return time.Now().Before(c.Until) }

func (cs *cooldowns) get(path string) Cooldown {
	if c, ok := cs.own.Load(path); ok {
		return c.(Cooldown)
	}
	if v := os.Getenv(noCooldownEnv); v != "" && v != "0" {
		return Cooldown{}
	}
	return readCooldown(path)
}

// account returns the first ready account on which a model may be asked, or else the cooldown that ends soonest.
func (cs *cooldowns) account(m *Model) (_ *account, soonest Cooldown) {
	for _, a := range m.provider.accounts {
		if !a.status.Ready {
			continue
		}
		c := cs.get(cooldownPath(m, a))
		if !c.active() {
			return a, Cooldown{}
		}
		if soonest.Until.IsZero() || c.Until.Before(soonest.Until) {
			soonest = c
		}
	}
	return nil, soonest
}

// start begins a cooldown, if the failure calls for one.
func (cs *cooldowns) start(m *Model, a *account, f *backends.Failure) error {
	if !coolsDown(f) {
		return nil
	}
	length := min(cmp.Or(max(f.RetryAfter, 0), quotaCooldown), maxCooldown)
	if f.Kind == backends.Auth {
		length = authCooldown
	}
	c := Cooldown{Model: m.Name, Account: a.dir, Kind: f.Kind, Reason: f.Message, Until: time.Now().Add(length)}
	path := cooldownPath(m, a)
	cs.own.Store(path, c)
	return config.Store(path, c)
}

// end lifts a cooldown that an answer has shown to be over. It leaves one that a parallel call has just begun.
func (cs *cooldowns) end(m *Model, a *account) {
	if path := cooldownPath(m, a); !cs.get(path).active() {
		_ = os.Remove(path) // mostly there is none
	}
}

// forgiveLogins lets this run try the agent CLIs whose login was rejected, and says whether there are any.
func (cs *cooldowns) forgiveLogins(models []*Model) (found bool) {
	for _, m := range models {
		for _, a := range m.provider.accounts {
			if path := cooldownPath(m, a); !m.provider.isAPI() && cs.get(path).Kind == backends.Auth {
				cs.own.Store(path, Cooldown{})
				found = true
			}
		}
	}
	return found
}
