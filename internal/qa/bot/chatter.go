package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/qa/sut"
)

// chatter is the user in one case.
type chatter struct {
	fake   *fake
	setup  suite.BotSetup
	result *report.Case

	update int // the latest that was sent
	from   int // how many replies came before it
	proved int // how many are in the proof
}

// play takes the case in turns: something sent, and what is expected of the replies to it.
func (c *chatter) play(ctx context.Context) error {
	defer c.prove()
	for steps := c.result.Spec.Steps; len(steps) > 0; {
		n := 1
		for n < len(steps) && steps[n].Asserts() {
			n++
		}
		if err := c.turn(ctx, steps[0], steps[1:n]); err != nil {
			return err
		}
		steps = steps[n:]
	}
	return nil
}

func (c *chatter) turn(ctx context.Context, send suite.Step, expected []suite.Step) error {
	if err := c.send(ctx, send); err != nil {
		return report.At(send, err)
	}
	var absences []suite.Step
	for _, step := range expected {
		if step.Verb != suite.Expect {
			absences = append(absences, step)
		} else if err := c.expect(ctx, step); err != nil {
			return report.At(step, err)
		}
	}
	// These come last, so that they hold over every reply of the turn.
	for _, step := range absences {
		if err := c.expectNot(ctx, step); err != nil {
			return report.At(step, err)
		}
	}
	// The rest of this turn's replies must not be taken for the next one's, and the bot must outlive its last.
	pause := min(c.setup.Quiet.Duration, sut.Settle)
	err := c.wait(ctx, func(seen activity, replies []reply) bool {
		return c.still(seen, c.setup.Quiet.Duration) || len(replies) > 0 && c.still(seen, pause)
	})
	if errors.Is(err, sut.ErrTimeout) {
		return nil
	}
	return err
}

func (c *chatter) send(ctx context.Context, step suite.Step) error {
	c.prove()
	c.from = c.proved
	note := ""
	if step.Verb == suite.Send {
		c.update = c.fake.send(step.Arg)
	} else if update, found := c.fake.press(step.Arg); found {
		c.update = update
	} else {
		c.update, note = update, " (no button in this chat has it)"
	}
	c.result.Prove("%s%s", step, note)
	err := c.wait(ctx, func(seen activity, _ []reply) bool { return seen.taken >= c.update })
	if errors.Is(err, sut.ErrTimeout) {
		return fmt.Errorf("the bot did not fetch it within %v; it has stopped polling", c.setup.StepTimeout)
	}
	return err
}

func (c *chatter) expect(ctx context.Context, step suite.Step) error {
	err := c.wait(ctx, func(_ activity, replies []reply) bool {
		return slices.ContainsFunc(replies, func(r reply) bool { return r.holds(step) })
	})
	if errors.Is(err, sut.ErrTimeout) {
		return report.Failf("no reply had it within %v%s", c.setup.StepTimeout, c.refusal())
	}
	return c.held(step, err)
}

// expectNot believes an absence only once the bot has moved past the update and then stayed quiet. For Expect-no
// there must also be a reply to examine.
func (c *chatter) expectNot(ctx context.Context, step suite.Step) error {
	silent := step.Verb == suite.ExpectSilent
	var broken, replied, confirmed bool
	err := c.wait(ctx, func(seen activity, replies []reply) bool {
		broken = slices.ContainsFunc(replies, func(r reply) bool { return silent || r.holds(step) })
		replied, confirmed = len(replies) > 0, seen.confirmed >= c.update
		return broken || (silent || replied) && c.still(seen, c.setup.Quiet.Duration)
	})
	switch {
	case broken && silent:
		return report.Failf("the bot replied")
	case broken:
		return report.Failf("a reply has it")
	case !errors.Is(err, sut.ErrTimeout):
		return c.held(step, err)
	case !confirmed:
		return errors.New("the bot never asked for the next update, so it may still be at work; raise step_timeout")
	case !silent && !replied && c.refusal() != "":
		return report.Failf("no reply came within %v%s", c.setup.StepTimeout, c.refusal())
	case !silent && !replied:
		return report.Failf("no reply came within %v, so there is none to examine; for no reply at all, write Expect-silent", c.setup.StepTimeout)
	}
	return fmt.Errorf("the bot was never quiet for %v; raise step_timeout, or lower quiet", c.setup.Quiet)
}

// refusal returns what to add to a failure if a call was refused in this turn, since that is its likely cause.
func (c *chatter) refusal() string {
	for _, r := range c.fake.activity().replies[c.from:] {
		if r.refused != nil {
			return fmt.Sprintf("; Telegram would refuse the bot's %s (%s)", r.method, r.refused)
		}
	}
	return ""
}

func (c *chatter) still(seen activity, period time.Duration) bool {
	return seen.confirmed >= c.update && time.Since(seen.latest) >= period
}

// wait gives done the replies that the user has seen in this turn, until it is satisfied.
func (c *chatter) wait(ctx context.Context, done func(activity, []reply) bool) error {
	return sut.Poll(ctx, max(c.setup.StepTimeout.Duration, 2*c.setup.Quiet.Duration), func() (bool, error) {
		seen := c.fake.activity()
		return done(seen, slices.DeleteFunc(slices.Clone(seen.replies[c.from:]), func(r reply) bool { return !r.shown() })), nil
	})
}

func (c *chatter) held(step suite.Step, err error) error {
	if c.prove(); err == nil {
		c.result.Prove("%s (held)", step)
	}
	return err
}

// prove adds the new replies to the proof.
func (c *chatter) prove() {
	replies := c.fake.activity().replies
	for _, r := range replies[c.proved:] {
		c.result.Prove("%s", r)
	}
	c.proved = len(replies)
}
