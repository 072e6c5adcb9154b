package review

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/lenses"
)

// piece is an item, or a stretch of one that is too large for a call.
type piece struct {
	lenses.Piece
	item *item
}

// part is the pieces of one call.
type part []piece

func (p part) items() (items []*item) {
	for _, piece := range p {
		items = append(items, piece.item)
	}
	return slices.Compact(items)
}

// files returns the paths that the call shows, as seats know them.
func (p part) files() (names []string) {
	for _, it := range p.items() {
		names = append(names, it.section.Name)
	}
	return names
}

func (p part) size() (n int) {
	for _, piece := range p {
		n += piece.Size()
	}
	return n
}

const leastRoom = 300

// room returns how many bytes of diff fit in one of a job's calls to a model.
func (r *run) room(j *job, m *board.Model) (int, error) {
	frame, _ := j.brief.review(j.items)
	names, longest := len(j.brief.changed), 0
	for _, p := range j.brief.changed {
		longest = max(longest, len(lenses.Name(p))+2)
	}
	around := frame.Prompt().Size() + min(names, maxNames)*longest + 300 // the last for a repair's note
	room := m.Room(min(cmp.Or(r.req.ChunkTokens, r.Settings.Review.ChunkTokens), gate.MaxText)*board.BytesPerToken+around) - around
	if room < leastRoom {
		return 0, backends.TooLong.Failf("its context of %d tokens leaves no room for the diff; raise context_tokens", m.ContextTokens)
	}
	return room, nil
}

// split packs the pieces of items into calls, keeping related files together.
func split(items []*item, room int, cut func(*item) []lenses.Piece) (parts []part) {
	var current part
	size := 0
	flush := func() {
		if len(current) > 0 {
			parts, current, size = append(parts, current), nil, 0
		}
	}
	for _, group := range related(items) {
		var pieces part
		for _, it := range group {
			for _, p := range cut(it) {
				pieces = append(pieces, piece{p, it})
			}
		}
		if total := pieces.size(); size+total > room && total <= room {
			flush()
		}
		for _, p := range pieces {
			if size+p.Size() > room {
				flush()
			}
			current, size = append(current, p), size+p.Size()
		}
	}
	flush()
	return parts
}

// related groups a file with those of the same stem beside it, such as its header, and with its tests wherever they are.
func related(items []*item) (groups [][]*item) {
	byKey, byStem := map[string]int{}, map[string]int{}
	for _, tests := range []bool{false, true} {
		for _, it := range items {
			name, isTest := stem(it.step.Path)
			if isTest != tests {
				continue
			}
			key := path.Dir(string(it.step.Path)) + "/" + name
			at, ok := byKey[key]
			if !ok && isTest {
				at, ok = byStem[name]
			}
			if !ok {
				at, groups = len(groups), append(groups, nil)
				byKey[key], byStem[name] = at, at
			}
			groups[at] = append(groups[at], it)
		}
	}
	slices.SortFunc(groups, func(a, b []*item) int { return cmp.Compare(a[0].step.Path, b[0].step.Path) })
	return groups
}

// stem returns a file's name without extension and without whatever marks it as a test.
func stem(p gate.Path) (name string, isTest bool) {
	name = path.Base(string(p))
	name = strings.TrimSuffix(name, path.Ext(name))
	bare := strings.TrimPrefix(name, "test_")
	for _, suffix := range []string{"_test", "_spec", ".test", ".spec", "Tests", "Test"} {
		bare = strings.TrimSuffix(bare, suffix)
	}
	return bare, bare != name
}
