//go:build linux && external

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// ownMounts runs the test again in a mount namespace of its own, and reports true there.
func ownMounts(t *testing.T) bool {
	const marker = "GIT_REVIEW_TEST_MOUNTS"
	if os.Getenv(marker) != "" {
		return true
	}
	args := []string{"--mount", "--propagation=private"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	cmd := exec.Command("unshare", append(args, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), marker+"=1")
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Error(err)
	}
	return false
}

func mount(t *testing.T, source, target, kind string, flags uintptr, options string) (unmount func()) {
	t.Helper()
	if err := syscall.Mount(source, target, kind, flags, options); err != nil {
		t.Fatal("mount:", err)
	}
	unmount = func() { _ = syscall.Unmount(target, syscall.MNT_DETACH) }
	t.Cleanup(unmount)
	return unmount
}

// hindered runs the command where it may be unable to write. It either does its work, or says why not.
func (o ordeal) hindered(r rig, relieve func()) (finished bool) {
	r.t.Helper()
	out, status := r.try("git review " + o.args)
	relieve()
	switch finished = status == o.exit; {
	case strings.Contains(out, "panic:"), !finished && (status < 2 || !strings.Contains(out, "\ngit review: ") && !strings.Contains(out, "Incomplete")):
		r.t.Fatalf("exit %d:\n%s", status, out)
	case finished:
		r.must(o.done)
	default:
		r.t.Logf("exit %d: %s", status, out[strings.LastIndexByte(strings.TrimSpace(out), '\n')+1:])
	}
	o.recovers(r)
	return finished
}

// The disk fills at one write after another, until there is room for all of them. It holds the repository, its remote,
// the home and the temporary directory.
func TestStressAFullDiskLosesNothing(t *testing.T) {
	if !ownMounts(t) {
		return
	}
	for _, o := range ordeals() {
		t.Run(o.name, func(t *testing.T) {
			t.Parallel()
			template, stride := newRig(t, o.setup), size("STRESS_PAGES", 7)
			for free, finished := 0, false; !finished; free += stride {
				dir := t.TempDir()
				unmount := mount(t, "tmpfs", dir, "tmpfs", 0, "size=8m")
				r := template.copyTo(dir)
				r.must(fmt.Sprintf(`not cp /dev/zero ../ballast; truncate -s -%d ../ballast`, free*os.Getpagesize()))
				t.Log("free pages:", free)
				if finished = o.hindered(r, func() { r.must(`rm ../ballast`) }); finished && free == 0 {
					t.Error("it needed no room, so nothing was tested")
				}
				unmount()
			}
		})
	}
}

// Modes do not stop root, so this mounts the git directory read-only.
func TestStressAReadOnlyGitDirectoryCostsNothing(t *testing.T) {
	if !ownMounts(t) {
		return
	}
	for _, o := range ordeals() {
		t.Run(o.name, func(t *testing.T) {
			r := newRig(t, o.setup+"\n"+`rm -rf "$SCRIPTED/calls"`)
			dir := filepath.Join(r.dir, "r", ".git")
			_, before := r.try(`git review check`)
			unmount := mount(t, dir, dir, "", syscall.MS_BIND, "")
			mount(t, "", dir, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, "")
			if out, status := r.try(`git review check`); status != before {
				t.Errorf("check writes nothing, yet it exits %d and not %d:\n%s", status, before, out)
			}
			relieve := func() {
				r.must(`test ! -e "$SCRIPTED/calls"`)
				unmount()
			}
			if o.hindered(r, relieve) {
				t.Error("it claims to have written")
			}
		})
	}
}
