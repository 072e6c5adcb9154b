package main

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of any that a command leaves behind, so that they are counted too.
func adoptOrphans() { check(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)) }

// settle waits for every descendant, and takes the figures of them all.
func settle(c *cost) {
	for {
		if _, err := unix.Wait4(-1, nil, 0, nil); errors.Is(err, unix.ECHILD) {
			break
		}
	}
	var used unix.Rusage
	check(unix.Getrusage(unix.RUSAGE_CHILDREN, &used))
	c.CPU, c.Peak = time.Duration(used.Utime.Nano()+used.Stime.Nano()), used.Maxrss*1024
}
