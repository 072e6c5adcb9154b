package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// cost is what a command took, with every process that it started, less the stand-in model's CPU.
type cost struct {
	Wall, CPU time.Duration
	Peak      int64 // the resident bytes of the largest process; 0 where the system does not say
	Model     time.Duration
	Calls     int
	Sent      int // bytes, in all calls
}

// measure runs a command that must succeed. The stand-in is then run alone on prompts of the same sizes, and what that
// takes is left out.
func (r repo) measure(env []string, program string, args ...string) cost {
	check(os.WriteFile(instant()+".calls", nil, 0o644))
	cmd := exec.Command(must(os.Executable()), append([]string{"as-meter", must(exec.LookPath(program))}, args...)...)
	cmd.Env = env
	var c cost
	check(json.Unmarshal([]byte(r.start(cmd).good(cmd).out), &c))
	for _, word := range strings.Fields(string(must(os.ReadFile(instant() + ".calls")))) {
		size := must(strconv.Atoi(word))
		c.Model += r.feed(strings.Repeat("x", size), instant(), "alone").cpu
		c.Calls, c.Sent = c.Calls+1, c.Sent+size
	}
	c.CPU -= c.Model
	return c
}

// ours measures git-review with the cheapest stand-in.
func (r repo) ours(args ...string) cost {
	return r.measure(nil, "git-review", append(args, "-m", "instant:m")...)
}

// meter runs a command and prints its cost. It is a process of its own, since a child starts with its parent's peak memory.
func meter(argv []string) {
	adoptOrphans()
	o := repo("").run(argv[0], argv[1:]...)
	c := cost{Wall: o.wall, CPU: o.cpu}
	settle(&c)
	check(json.NewEncoder(os.Stdout).Encode(c))
}

// instant is the path of the cheapest stand-in. It has the name under which roborev looks for it.
func instant() string { return filepath.Join(scratch, "agents", "gemini") }

// middle returns the median of each figure.
func middle(costs []cost) cost {
	var wall, cpu, model []time.Duration
	var peak []int64
	for _, c := range costs {
		wall, cpu, model, peak = append(wall, c.Wall), append(cpu, c.CPU), append(model, c.Model), append(peak, c.Peak)
	}
	last := costs[len(costs)-1]
	return cost{median(wall), median(cpu), median(peak), median(model), last.Calls, last.Sent}
}

func mb[T int | int64](bytes T) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }
