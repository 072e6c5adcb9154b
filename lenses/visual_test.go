package lenses

import "testing"

// FuzzTestimony holds that an accepted testimony has all that the rules read.
func FuzzTestimony(f *testing.F) {
	f.Add(`{"description":"a","page":"working","defects":[],"intent":"met","answers":[{"question":1,"answer":"no"},{"question":7}],"steering":false,"confidence":1}`)
	f.Add(`{"description":"a","page":"working","defects":[],"intent":"met","answers":[{"question":1,"answer":"no"}],"confidence":1}`)
	f.Add(`{"page":"unseen"}`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, text string) {
		said, err := ParseTestimony(text, 1)
		if err != nil || said.Page == "unseen" {
			return
		}
		if said.Steering == nil || confidence(said.Confidence) != nil || len(said.Answers) == 0 {
			t.Fatalf("accepted %+v", said)
		}
		for _, a := range said.Answers {
			if a.Question != 1 {
				t.Errorf("kept an answer to question %d", a.Question)
			}
		}
	})
}
