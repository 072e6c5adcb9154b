// Command falsealarms runs the built-in checks over the history of repositories, and prints every
// blocker for a person to read. Commits that shipped are presumed sound, so the share with a
// blocker is an upper bound on the rate of false ones.
//
//	go run ./scripts/falsealarms [-n COMMITS] [-advice] [-masked] REPOSITORY...
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"gitreview/internal/checks"
)

type options struct {
	commits        int
	advice, masked bool
}

// tally is the result for one repository, or for all.
type tally struct {
	commits, blocked, advised int
	lines, masked             int
	times                     []time.Duration // of the checks, for each commit
}

func main() {
	var opts options
	flag.IntVar(&opts.commits, "n", 1000, "read the latest `N` commits of each repository, merges left out")
	flag.BoolVar(&opts.advice, "advice", false, "print advice too")
	flag.BoolVar(&opts.masked, "masked", false, "print the added lines that masking alters too")
	flag.Parse()
	if flag.NArg() == 0 || opts.commits < 1 {
		fmt.Fprintln(os.Stderr, "usage: falsealarms [-n COMMITS] [-advice] [-masked] REPOSITORY...")
		os.Exit(2)
	}
	if err := run(flag.Args(), opts); err != nil {
		fmt.Fprintln(os.Stderr, "falsealarms:", err)
		os.Exit(3)
	}
}

func run(repositories []string, opts options) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	var all tally
	rows := []string{"repository\tcommits\twith a blocker\twith advice\tadded lines\tmasked\tmedian time\t95th percentile"}
	for _, dir := range repositories {
		var one tally
		err := walk(dir, opts.commits, func(id string, files []checks.File) {
			result := measure(dir+" "+id[:10], files, opts)
			one.add(result)
			all.add(result)
		})
		if err != nil {
			return fmt.Errorf("read %s: %w", dir, err)
		}
		if one.commits == 0 {
			return fmt.Errorf("no commit of %s could be read; give a full clone", dir)
		}
		rows = append(rows, one.row(dir))
	}
	fmt.Fprintln(table, strings.Join(append(rows, all.row("all")), "\n"))
	return table.Flush()
}

// measure checks one commit and prints what it finds.
func measure(commit string, files []checks.File, opts options) tally {
	result := tally{commits: 1, times: []time.Duration{0}}
	for _, f := range files {
		began := time.Now()
		hits := checks.Run(f)
		result.times[0] += time.Since(began)
		for _, hit := range hits {
			if hit.Blocker() {
				result.blocked = 1
				fmt.Printf("blocker %s %s:%d %s. %s\n", commit, f.Path, hit.Line, hit.Title, hit.Body)
				continue
			}
			result.advised = 1
			if opts.advice {
				fmt.Printf("advice %s %s:%d %s\n", commit, f.Path, hit.Line, hit.Title)
			}
		}
		result.lines += len(f.Added)
		for _, line := range maskedLines(f) {
			result.masked++
			if opts.masked {
				fmt.Printf("masked %s %s:%s\n", commit, f.Path, line)
			}
		}
	}
	return result
}

// maskedLines returns the added lines that masking alters, numbered, as a model would see them.
func maskedLines(f checks.File) []string {
	if f.Binary {
		return nil
	}
	text := f.New
	masked := checks.Mask(f.Path, text)
	if masked == text {
		return nil
	}
	var altered []string
	before, after := strings.Split(text, "\n"), strings.Split(masked, "\n")
	for _, n := range f.Added {
		if before[n-1] != after[n-1] {
			altered = append(altered, fmt.Sprintf("%d %.160q", n, strings.TrimSpace(after[n-1])))
		}
	}
	return altered
}

func (t *tally) add(other tally) {
	t.commits += other.commits
	t.blocked += other.blocked
	t.advised += other.advised
	t.lines += other.lines
	t.masked += other.masked
	t.times = append(t.times, other.times...)
}

func (t *tally) row(name string) string {
	slices.Sort(t.times)
	percentile := func(p int) time.Duration { return t.times[len(t.times)*p/100].Round(time.Microsecond) }
	return fmt.Sprintf("%s\t%d\t%d (%.2f%%)\t%d\t%d\t%d\t%s\t%s", name, t.commits, t.blocked,
		100*float64(t.blocked)/float64(t.commits), t.advised, t.lines, t.masked, percentile(50), percentile(95))
}
