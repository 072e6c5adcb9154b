package gate

import (
	"strings"

	"gitreview/internal/change"
)

// texts is what judges of one tree have read of its files. It forgets what is bulky, so memory does not follow a change's size.
type texts struct {
	blobs  map[string]*blob
	diffs  map[[2]State]change.Diff
	hashed map[State]*hashed
	held   []*blob // those that have their text, oldest first
	bytes  int
}

// roomForText is how much text is kept, besides the two sides of the present step.
const roomForText = 6 << 20

func (t *texts) hold(b *blob, text string) {
	if t.bytes += len(text); t.bytes > roomForText && len(t.held) > 1 {
		last := t.held[len(t.held)-1]
		for _, old := range t.held[:len(t.held)-1] {
			old.text = ""
		}
		clear(t.diffs)
		clear(t.hashed)
		t.held, t.bytes = append(t.held[:0], last), len(last.text)+len(text)
	}
	b.text, t.held = text, append(t.held, b)
}

// blob is a content's size and kind, and its text once that was wanted.
type blob struct {
	size   int64
	binary bool
	script bool
	text   string
}

// sniffed is how much is read of a blob before it is known to be text. Most files fit, and are read only once.
const sniffed = 1 << 20

func (j *Judge) blob(s State) *blob {
	if s == Absent {
		return &blob{}
	}
	if s.Submodule() {
		text := "Subproject commit " + s.ID() + "\n"
		return &blob{size: int64(len(text)), text: text}
	}
	b, ok := j.blobs[s.ID()]
	if !ok {
		data, size, err := j.facts.Read(s.ID(), sniffed)
		j.keep(err)
		b = &blob{size: size, binary: strings.Contains(data[:min(len(data), 8000)], "\x00"), script: strings.HasPrefix(data, "#!")}
		if !b.binary && size <= sniffed {
			j.hold(b, data)
		}
		j.blobs[s.ID()] = b
	}
	return b
}

// Text returns a content whole. Past MaxText it returns nothing; Size tells a caller that must refuse.
func (j *Judge) Text(s State) string {
	b := j.blob(s)
	if b.text != "" || b.size == 0 || b.size > MaxText {
		return b.text
	}
	text, _, err := j.facts.Read(s.ID(), MaxText)
	if j.keep(err); !b.binary {
		j.hold(b, text)
	}
	return text
}

// Size returns the bytes of a step's larger side.
func (j *Judge) Size(s Step) int64 { return max(j.blob(s.Old).size, j.blob(s.New).size) }

// plain says whether a content is text that can be read whole.
func (j *Judge) plain(s State) bool {
	b := j.blob(s)
	return !b.binary && b.size <= MaxText
}

// here says whether a content from an old record can still be read.
func (j *Judge) here(s State) bool {
	return s == Absent || s.Submodule() || j.blobs[s.ID()] != nil || j.facts.Has(s.ID())
}

// Diff returns a step's lines and edits.
func (j *Judge) Diff(s Step) change.Diff {
	key := [2]State{s.Old, s.New}
	d, ok := j.diffs[key]
	if !ok {
		d = change.Compare(j.Text(s.Old), j.Text(s.New))
		if j.plain(s.Old) && j.plain(s.New) {
			j.diffs[key] = d
		}
	}
	return d
}

// distance counts the lines that differ, without keeping the diff.
func (j *Judge) distance(a, b State) int {
	key := [2]State{a, b}
	n, ok := j.distances[key]
	if !ok {
		d, kept := j.diffs[key]
		if !kept {
			d = change.Compare(j.Text(a), j.Text(b))
		}
		n = d.Size()
		j.distances[key] = n
	}
	return n
}
