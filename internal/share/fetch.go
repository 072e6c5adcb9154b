package share

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/notes"
)

// maxNote is the most that a note from a remote may hold. The seal of the largest change takes a fifth of it.
const maxNote = 16 << 20

// sideRef holds the remote's notes as they were fetched. Nothing is decided from it.
func (x *Exchange) sideRef() string { return "refs/notes/git-review-remote/" + x.memo.name }

// fetch takes in the remote's records: all of them, or if one is malformed, none. A part could hold a credit and
// lack its finding.
func (x *Exchange) fetch(ctx context.Context) (err error) {
	if x.listing, err = x.remote.List(ctx, notes.Ref); err != nil {
		return x.unreachable(ctx, err)
	}
	x.theirs = x.listing.Refs[notes.Ref]
	if side, _ := x.Repo.Lookup(x.sideRef()); x.theirs != "" && x.theirs != side {
		if err := x.remote.Fetch(ctx, notes.Ref, x.sideRef()); err != nil {
			return x.unreachable(ctx, err)
		}
		if x.theirs, err = x.Repo.Lookup(x.sideRef()); err != nil {
			return err
		}
	}
	if x.theirs == x.memo.Theirs {
		return nil
	}
	if x.theirs == "" {
		x.memo.Theirs = ""
		x.memo.forgetPushes()
		return nil
	}
	if o, err := x.Repo.Stat(x.theirs); o.Type != "commit" {
		return cmp.Or(err, fmt.Errorf("%s on %s is not a commit; delete it there", notes.Ref, x.Result.Remote))
	}
	local, err := x.Repo.Lookup(notes.Ref)
	if err != nil {
		return err
	}
	since := cmp.Or(x.memo.Theirs, local)
	lines, err := x.validate(since)
	if err != nil {
		return err
	}
	// A clone with no notes takes the remote's as they are, unless a review starts some just now.
	if local == "" && (x.req.DryRun || x.Repo.UpdateRef(notes.Ref, x.theirs, "", "sync") == nil) {
		x.Result.Fetched += lines
		x.memo.Ours, x.memo.Theirs, x.memo.Examined, x.memo.AllUpTo = x.theirs, x.theirs, x.theirs, x.theirs
		x.Notes.Reload()
		return nil
	}
	return x.merge(since)
}

func (x *Exchange) merge(since string) error {
	changed, lost, err := x.changed(since, x.theirs)
	if err != nil {
		return err
	}
	store, added := x.Notes, 0
	if x.req.DryRun {
		store = store.Trial()
	}
	err = store.Write("sync", func(b *notes.Batch) error {
		b.Union(changed, x.memo.Theirs != "")
		added = b.Added()
		return nil
	})
	if err != nil {
		return err
	}
	if x.Result.Fetched += added; lost {
		x.memo.forgetPushes()
	}
	x.memo.Theirs = x.theirs
	x.memo.Ours, err = store.Tip()
	return err
}

func (x *Exchange) diff(from, to string) ([]git.Change, error) {
	from, err := x.OrEmpty(from)
	if err != nil || from == to {
		return nil, err
	}
	return x.Repo.Diff(from, to)
}

// noteID returns the object that a path in a notes tree annotates, under any fan-out. A path that starts otherwise,
// such as keys/, is no note; one that only starts like a note would hide some.
func noteID(path string, digits int) (id string, note, fit bool) {
	parts := strings.Split(path, "/")
	if !gate.IsHex(parts[0]) {
		return "", false, true
	}
	id = strings.Join(parts, "")
	fit = len(id) == digits && gate.IsHex(id) && !slices.ContainsFunc(parts[:len(parts)-1], func(dir string) bool { return len(dir) != 2 })
	return id, fit, fit
}

// validate checks what the remote's notes hold that an earlier commit of notes did not, and counts those records.
func (x *Exchange) validate(since string) (records int, err error) {
	changes, err := x.diff(since, x.theirs)
	if err != nil {
		return 0, err
	}
	changes = slices.DeleteFunc(changes, func(c git.Change) bool { return c.New.ID == "" })
	push := fmt.Sprintf("git push %s %s:%s", render.Arg(x.Result.Remote), x.sideRef(), notes.Ref)
	var blobs, ids []string
	for _, c := range changes {
		id, note, fit := noteID(c.Path, len(x.theirs))
		if !fit || note && !c.New.Regular() {
			return 0, fmt.Errorf("%s on %s holds %q, which is not a note, so nothing was taken; remove it in a commit on top of %s, and run %s", notes.Ref, x.Result.Remote, c.Path, x.sideRef(), push)
		}
		if note {
			blobs, ids = append(blobs, c.New.ID), append(ids, id)
		}
	}
	seen := map[string]bool{}
	err = x.Repo.EachBlob(blobs, func(i int, content io.Reader) error {
		refuse := func(kind fault.Kind, why any, verb string) error {
			return kind.Errorf("note %s on %s %v, so nothing was taken; mend it with git notes --ref=%s %s %[1]s && %[6]s", ids[i], x.Result.Remote, why, x.sideRef(), verb, push)
		}
		text, err := io.ReadAll(io.LimitReader(content, maxNote+1))
		if len(text) > maxNote {
			return refuse(fault.Usage, "is over the limit of 16 MiB", "remove")
		}
		found, malformed := notes.Check(string(text))
		if malformed != nil {
			return refuse(fault.Undecided, malformed, "edit")
		}
		for _, r := range found {
			seen[strings.Clone(r.ID)] = true
		}
		return err
	})
	return len(seen), err
}

// changedIDs lists the notes whose text differs between two commits, wherever in the tree each keeps them.
func (x *Exchange) changedIDs(from, to string) ([]string, error) {
	changes, err := x.diff(from, to)
	before, after := map[string]string{}, map[string]string{}
	for _, c := range changes {
		if id, note, _ := noteID(c.Path, len(to)); note {
			before[id], after[id] = before[id]+c.Old.ID, after[id]+c.New.ID
		}
	}
	maps.DeleteFunc(after, func(id, blobs string) bool { return before[id] == blobs })
	return slices.Sorted(maps.Keys(after)), err
}

// changed returns the records that one commit of notes adds to another, and whether it lacks any of the other's.
func (x *Exchange) changed(from, to string) (added []notes.Note, lost bool, err error) {
	ids, err := x.changedIDs(from, to)
	if err != nil {
		return nil, false, err
	}
	older, newer := notes.At(x.Repo, from, ""), notes.At(x.Repo, to, "")
	for _, id := range ids {
		before, beforeErr := older.Note(id)
		after, afterErr := newer.Note(id)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return nil, false, err
		}
		lost = lost || len(without(before, after)) > 0
		if records := without(after, before); len(records) > 0 {
			added = append(added, notes.Note{Key: x.key(id), Records: records})
		}
	}
	return added, lost, nil
}

func (x *Exchange) key(id string) notes.Key {
	var o git.Object
	if x.Repo.Has(id) {
		o, _ = x.Repo.ReadAtMost(id, maxNote)
	}
	if o.Type != "blob" || o.Size > maxNote {
		o.Data = ""
	}
	return notes.KeyOf(id, o.Data)
}

func without(records, others []notes.Record) []notes.Record {
	lines := make(map[string]bool, len(others))
	for _, r := range others {
		lines[r.Line] = true
	}
	return slices.DeleteFunc(slices.Clone(records), func(r notes.Record) bool { return lines[r.Line] })
}
