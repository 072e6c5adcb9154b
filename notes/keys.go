package notes

import (
	"cmp"
	"strconv"
	"strings"

	"gitreview/gate"
)

// Key is the content of a small blob. Its note holds the records filed under it. docs/format.md fixes the bytes.
type Key string

func newKey(kind string, parts ...string) Key {
	return Key("git-review key 1\n" + kind + "\x00" + strings.Join(parts, "\x00"))
}

// Manifest lists a change. Its object id is the diff id.
func Manifest(files []gate.Step) Key {
	var b strings.Builder
	b.WriteString("git-review diff 1\n")
	for _, f := range files {
		b.WriteString(string(cmp.Or(f.Old, "-")) + " " + string(cmp.Or(f.New, "-")) + " " + string(f.Path) + "\x00")
	}
	return Key(b.String())
}

// Files is the inverse of Manifest. It returns nothing for any other key.
func (k Key) Files() (files []gate.Step) {
	list, ok := strings.CutPrefix(string(k), "git-review diff 1\n")
	state := func(s string) gate.State { return gate.State(strings.TrimPrefix(s, "-")) }
	for entry := range strings.SplitSeq(list, "\x00") {
		if f := strings.SplitN(entry, " ", 3); ok && len(f) == 3 {
			files = append(files, gate.Step{Path: gate.Path(f[2]), Old: state(f[0]), New: state(f[1])})
		}
	}
	return files
}

func stepKey(s gate.Step) Key {
	return newKey("step", string(s.OldPath()), string(s.Old), string(s.Path), string(s.New))
}

func fromKey(path gate.Path, state gate.State) Key {
	return newKey("from", string(path), string(state))
}
func fingerprintKey(fp string) Key  { return newKey("fp", fp) }
func pathKey(path gate.Path) Key    { return newKey("path", string(path)) }
func tagKey(t gate.Tag) Key         { return newKey(t.Kind, t.Value) }
func findingKey(id string) Key      { return newKey("finding", id) }
func taskKey(name string) Key       { return newKey("task", name) }
func attemptsKey(task string) Key   { return newKey("attempts", task) }
func panelsKey(task string) Key     { return newKey("panels", task) }
func qaKey(task string) Key         { return newKey("qa", task) }
func tasksKey() Key                 { return newKey("tasks") }
func bypassesKey(branch string) Key { return newKey("bypasses", branch) }

// pageSize is how many records a page takes before writers start the next. A merge may leave more in one.
const pageSize = 32

// page returns the key of one page of a list that may grow without end. The first page is the key itself.
func (k Key) page(n int) Key {
	if n == 0 {
		return k
	}
	return k + Key("\x00page "+strconv.Itoa(n))
}
