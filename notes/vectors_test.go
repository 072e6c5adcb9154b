package notes

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"gitreview/gate"
	"gitreview/internal/git"
)

// blobs is the least that the gate needs to fingerprint a step.
type blobs struct {
	gate.Facts
	text map[string]string
}

func (b blobs) Read(id string, _ int64) (string, int64, error) {
	return b.text[id], int64(len(b.text[id])), nil
}

func (b blobs) file(text string) gate.State {
	id := git.Hash(false, "blob", text)
	b.text[id] = text
	return gate.NewState(git.ModeFile, id)
}

// The format is frozen, and docs/format.md is its text. Each vector that the code gives must stand there.
func TestFormatVectors(t *testing.T) {
	b := blobs{text: map[string]string{}}
	edit := gate.Step{Path: "a.txt", Old: b.file("one\ntwo\n"), New: b.file("one\n2")}
	latin := gate.Step{Path: "caf\xe9", New: b.file("x\n")}
	judge := gate.NewJudge(gate.Policy{}, b, nil)
	moved := edit
	moved.From, moved.Path = edit.Path, latin.Path
	record, err := newRecord("credit", gate.Credit{Step: latin, Cover: gate.Cover{Seats: []gate.Seat{{Role: "tests", Model: "mine:m1", ModelID: "m1"}}, Width: 1}})
	if err != nil {
		t.Fatal(err)
	}
	vectors := []string{record.Line, judge.Fingerprint(edit), judge.Fingerprint(moved), judge.Anchor(edit, 2, 2).Lines[0]}
	manifest := Manifest([]gate.Step{edit, latin})
	for _, k := range []Key{manifest, stepKey(latin), fromKey(edit.Path, edit.Old), findingKey("c41d09ab"), taskKey("T-1").page(2)} {
		vectors = append(vectors, git.Hash(false, "blob", string(k)))
	}
	vectors = append(vectors, git.Hash(true, "blob", string(findingKey("c41d09ab"))))
	doc, err := os.ReadFile("../docs/format.md")
	for _, vector := range vectors {
		if !strings.Contains(string(doc), vector) || vector == "" {
			t.Errorf("docs/format.md lacks %s (%v)", vector, err)
		}
	}
	credits, err := decode[gate.Credit](parseNote(record.Line), "credit", nil)
	if err != nil || credits[0].Step != latin || fmt.Sprint(manifest.Files()) != fmt.Sprint([]gate.Step{edit, latin}) {
		t.Errorf("a path did not survive: %v, %v, %v", credits, manifest.Files(), err)
	}
}
