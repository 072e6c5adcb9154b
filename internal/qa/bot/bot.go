// Package bot runs cases against a Telegram bot, through a fake of the Bot API on loopback.
//
// Each case has a new process, a new fake and a new user, so nothing that the bot holds in memory or sends late can
// reach another case.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/qa/sut"
)

// Run gives the stage's cases their verdicts. Its error is what kept the rest from running.
func Run(ctx context.Context, stage sut.Stage, setup suite.BotSetup) error {
	stage.Say("starting the project's bot, once for each case: %s", sut.Spell(setup.Command))
	for _, c := range stage.Cases {
		if err := runCase(ctx, stage, setup, c); err != nil {
			return err
		}
		stage.Done(c)
	}
	return nil
}

func runCase(ctx context.Context, stage sut.Stage, setup suite.BotSetup, c *report.Case) error {
	began := time.Now()
	f, err := serve(cmp.Or(setup.UserID, 1_000_000+rand.Int64N(1_000_000_000)))
	if err != nil {
		return fmt.Errorf("serve the Bot API on loopback: %w", err)
	}
	defer f.server.Close()
	p := stage.Start(ctx, "bot", setup.Program, f.variables()...)
	defer p.Stop()
	if err := f.await(p.Context, setup.ReadyTimeout.Duration); err != nil {
		stage.Report.Log = p.Log()
		return err
	}
	p.Ready()
	err = (&chatter{fake: f, setup: setup, result: c}).play(p.Context)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if c.End(cmp.Or(context.Cause(p.Context), err), time.Since(began)); c.Status != report.Pass {
		c.Log = p.Log()
	}
	return nil
}

// variables tell a bot where the fake is, under the names in common use.
func (f *fake) variables() []string {
	env := []string{"TG_API_BASE=" + f.url, "TG_CHAT_ID=" + strconv.FormatInt(f.user, 10)}
	for _, name := range []string{"TG_BOT_TOKEN", "TELEGRAM_BOT_TOKEN", "TELEGRAM_TOKEN", "BOT_TOKEN"} {
		env = append(env, name+"="+f.token)
	}
	return env
}

// await returns once the bot is asking for updates.
func (f *fake) await(ctx context.Context, limit time.Duration) error {
	err := sut.Poll(ctx, limit, func() (bool, error) { return f.activity().listening, nil })
	switch seen := f.activity(); {
	case err == nil:
		return nil
	case seen.wrongToken:
		return errors.New("the bot did not use the token that it was given; have it read TG_BOT_TOKEN")
	case seen.webhook:
		return errors.New("the bot set a webhook, which the fake does not call; have it poll with getUpdates under test")
	case errors.Is(err, sut.ErrTimeout):
		return fmt.Errorf("the bot did not poll for updates within %v; have it use TG_API_BASE as its API server, or raise ready_timeout", limit)
	}
	return err
}
