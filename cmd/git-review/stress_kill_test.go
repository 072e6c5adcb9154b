//go:build unix

package main

import (
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

// ordeal is a command that is to be cut short, with what must hold then. Its other parts are shell lines.
type ordeal struct {
	name, setup string
	args        string
	exit        int    // if nothing gets in its way
	safe        string // holds at any moment: nothing is lost, and nothing passes that should not
	done        string // holds once the command has done its work
}

const (
	staged      = `echo staged >>a; echo staged >>b; git add a b; echo unstaged >>a; `
	remember    = `git write-tree >../index; cat a b c >../files; git rev-parse HEAD^{tree} >../tree; `
	untouched   = `git write-tree | cmp - ../index; cat a b c | cmp - ../files; `
	checkpoints = `for n in 1 2; do echo step $n >>a; echo step $n >>b; git add a b; git review checkpoint; done; `
	allAsked    = `test $(ls "$SCRIPTED/calls" | wc -l) -ge 3`
)

func ordeals() []ordeal {
	return []ordeal{{
		name: "review", args: "--staged", exit: 1,
		setup: `echo BUG >>c; git add c; ` + staged + remember,
		safe:  untouched + `exits 1 git review hook pre-commit`,
		done:  `git review task --json | grep '"status":"blocked"'`,
	}, {
		name: "checkpoint", args: "checkpoint",
		setup: `git review install; ` + staged + remember,
		safe: untouched + `if git review hook pre-commit; then ` + allAsked + `; fi
			git rev-parse HEAD^{tree} | grep -f ../tree -f ../index`,
		done: `git rev-parse HEAD^{tree} | cmp - ../index; git review check`,
	}, {
		name: "restore", args: "checkpoint restore 1",
		setup: checkpoints + staged + remember + `cp a b ..`,
		safe: `saved=$(git for-each-ref --format='%(refname)' refs/git-review/saved)
			for f in a b; do cmp $f ../$f || for s in $saved; do git show $s:$f | cmp - ../$f && echo kept; done | grep kept; done
			{ git write-tree; for s in $saved; do git rev-parse $s^2^{tree}; done; } | grep -f ../index`,
		done: `git diff --exit-code HEAD~; git diff --cached --exit-code HEAD~`,
	}, {
		name: "squash", args: "checkpoint squash -m folded",
		setup: `git review install; ` + checkpoints + staged + remember,
		safe:  untouched + `git rev-parse HEAD^{tree} | cmp - ../tree; git review check`,
		done:  `test "$(git log --format=%s main..)" = folded`,
	}, {
		// A colleague has found a blocker in the work that was reviewed here, and this clone has records that they lack.
		name: "sync", args: "sync",
		setup: `git init -q --bare ../origin.git; git remote add origin ../origin.git; echo BUG >>c; git commit -qam work; git push -q origin main work
			git clone -q -b work ../origin.git ../colleague
			(cd ../colleague; git remote set-url origin ../origin.git; exits 1 git review --base origin/main --role correctness; git review sync)
			exits 0 git review --base main -m mine:blind --role security,tests; ` + remember,
		safe: untouched + `exits 1 git review check; git review check --json | grep '"roles":[^]]*"security","tests"'; git -C ../origin.git fsck --no-dangling`,
		done: `git review check --json | grep '"uncovered":\[\],"blockers":\[{'
			cd ../colleague; git review sync --fetch-only; git review check --base origin/main --json | grep '"uncovered":\[\],"blockers":\[{'`,
	}}
}

// recovers checks what a command left that was cut short, and that running it again finishes the work.
func (o ordeal) recovers(r rig) {
	r.t.Helper()
	r.must(sound + "; " + o.safe)
	if _, status := r.try(o.done); status != 0 {
		if out, status := r.try("git review " + o.args); status != o.exit {
			r.t.Fatalf("the next run exits %d:\n%s", status, out)
		}
		r.must(sound + "; " + o.safe + "; " + o.done)
	}
}

// lingering makes git say so on descriptor 9, and wait a moment, whenever it holds the lock of a ref or of the index.
// By chance alone a kill would hardly ever come just then.
const lingering = `
	printf '#!/bin/sh\nif [ -n "$LINGER" ] && [ "$1" = prepared ]; then echo >&9; sleep 0.05; fi; exec cat\n' >../linger; chmod +x ../linger
	for dir in .git ../origin.git; do if [ -d $dir ]; then sed 's/exec cat/cat >\/dev\/null/' ../linger >$dir/hooks/reference-transaction; chmod +x $dir/hooks/reference-transaction; fi; done
	echo '* filter=linger' >.git/info/attributes; git config filter.linger.smudge '../linger prepared'`

// moment is when a run is killed: after a time, or while git holds its nth lock. The zero value is never.
type moment struct {
	after time.Duration
	lock  int
	group bool // the whole process group is, as by a closed terminal or a CI runner
}

// kill runs the command, kills it, and waits until all that it started has ended. It returns how many locks git took.
func (o ordeal) kill(r rig, at moment) (locks int) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		r.t.Fatal(err)
	}
	defer ours.Close()
	cmd := r.command(append([]string{"git-review"}, strings.Fields(o.args)...)...)
	cmd.Env, cmd.SysProcAttr = append(cmd.Env, "LINGER=1"), &syscall.SysProcAttr{Setpgid: true}
	cmd.ExtraFiles = append(make([]*os.File, 9-3), theirs) // every descendant inherits it
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	defer cmd.Wait() //nolint:errcheck // until then its id cannot go to another process
	_ = theirs.Close()
	_ = ours.SetReadDeadline(time.Now().Add(2 * time.Minute))
	if pid := cmd.Process.Pid; at.after > 0 || at.lock > 0 {
		time.Sleep(at.after)
		_, _ = io.CopyN(io.Discard, ours, int64(at.lock)) // this run may take fewer
		if at.group {
			pid = -pid
		}
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	rest, err := io.ReadAll(ours)
	if err != nil {
		r.t.Fatalf("something that the run started is still there: %v", err)
	}
	return len(rest)
}

func TestStressAKillLosesNothingAndLeavesNoLock(t *testing.T) {
	all := ordeals()
	for i, o := range all {
		t.Run(o.name, func(t *testing.T) {
			t.Parallel()
			template := newRig(t, o.setup+"\n"+lingering)
			whole := template.copyTo(t.TempDir())
			began := time.Now()
			locks := o.kill(whole, moment{})
			took := time.Since(began)
			whole.must(o.safe + "; " + o.done)

			random := rand.New(rand.NewPCG(uint64(size("STRESS_SEED", 1)), uint64(i)))
			for n := range size("STRESS_KILLS", 20) / len(all) {
				at := moment{group: n%2 == 0, lock: 1 + random.IntN(locks)}
				if n%4 >= 2 {
					at.lock, at.after = 0, 1+time.Duration(random.Float64()*float64(took))
				}
				t.Logf("kill %d: %+v", n, at)
				r := template.copyTo(t.TempDir())
				o.kill(r, at)
				o.recovers(r)
			}
		})
	}
}
