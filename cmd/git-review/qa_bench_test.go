//go:build linux && external

package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"gitreview/internal/gittest"
	"gitreview/internal/proc"
	"gitreview/internal/qa/suite"
)

// BenchmarkQA times the whole command. Its CPU time includes the browser's and that of the program under test.
func BenchmarkQA(b *testing.B) {
	for _, kind := range []struct{ name, command, steps string }{
		{suite.Web, "tea-shop", "Goto: /login\nFill: #name = Ada\nClick: text=Sign in\nExpect-text: Welcome, Ada\n"},
		{suite.Bot, "tea-bot", "Send: /start\nExpect: Hello\n"},
	} {
		for _, cases := range []int{3, 100} {
			b.Run(fmt.Sprintf("%s/%d", kind.name, cases), func(b *testing.B) {
				repo := gittest.New(b)
				repo.Write(suite.SetupFile, fmt.Sprintf("sut.%s.command = [%q]\n", kind.name, kind.command))
				repo.Write(suite.SuitesDir+"/a.md", strings.Repeat("## Case: one\n"+kind.steps, cases))
				before := childrenCPU(b)
				for b.Loop() {
					var said proc.Tail
					if err := proc.Run(b.Context(), proc.Command{Argv: []string{"git-review", "qa"}, Dir: repo.Dir, Env: os.Environ(), Stdout: &said, Stderr: &said}); err != nil {
						b.Fatalf("%v\n%s", err, said.String())
					}
				}
				b.ReportMetric((childrenCPU(b)-before).Seconds()/float64(b.N), "cpu-s/op")
			})
		}
	}
}

func childrenCPU(b *testing.B) time.Duration {
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &used); err != nil {
		b.Fatal(err)
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
