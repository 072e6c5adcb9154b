package notes

import (
	"cmp"
	"slices"

	"gitreview/gate"
)

// ref files a finding under a tag.
type ref struct {
	Finding string `json:"finding"`
}

// flag says that a path has had a finding, so that the many that have had none need no search.
type flag struct {
	Severe bool `json:"severe"`
}

// Flagged says whether any finding, and any that could block, was ever anchored in a path.
func (s *Store) Flagged(path gate.Path) (some, severe bool, err error) {
	flags, err := all[flag](s, pathKey(path), "flag", nil)
	return len(flags) > 0, slices.Contains(flags, flag{true}), err
}

// Refs returns the ids of the findings that are filed under a tag.
func (s *Store) Refs(tag gate.Tag) (ids []string, err error) {
	refs, err := listed[ref](s, tagKey(tag), Every, "ref")
	for _, r := range refs {
		ids = append(ids, r.Finding)
	}
	return ids, err
}

// Dossier returns every record about one finding.
func (s *Store) Dossier(id string) (gate.Dossier, error) {
	records, err := s.read(findingKey(id))
	d, doubt := DossierOf(id, records)
	return d, cmp.Or(err, doubt)
}

// DossierOf sorts the records of a finding's note by kind. A raise of another finding is left out: it would lend its id.
func DossierOf(id string, records []Record) (d gate.Dossier, err error) {
	records = byID(records)
	var errs [5]error
	d.Raises, errs[0] = decode[gate.Raise](records, "finding", nil)
	d.Anchors, errs[1] = decode[gate.Anchor](records, "anchor", nil)
	d.Fixes, errs[2] = decode(records, "fixed", func(r *gate.Fix, id string) { r.ID = id })
	d.Validations, errs[3] = decode(records, "validation", func(r *gate.Validation, id string) { r.ID = id })
	d.Decisions, errs[4] = decode(records, "decision", func(r *gate.Decision, id string) { r.ID = id })
	d.Raises = slices.DeleteFunc(d.Raises, func(r gate.Raise) bool { return r.Finding != id })
	return d, cmp.Or(errs[:]...)
}

// Raise files a report of a finding, under the finding and the diffs given.
func (b *Batch) Raise(r gate.Raise, diffs ...Key) {
	b.add("finding", r, append(diffs, findingKey(r.Finding))...)
}

// Flag marks a path as worth searching for findings.
func (b *Batch) Flag(path gate.Path, severe bool) { b.add("flag", flag{severe}, pathKey(path)) }

// Anchor files an anchor, and the finding under each of its tags. Severe says that the finding could block.
func (b *Batch) Anchor(a gate.Anchor, severe bool) {
	b.add("anchor", a, findingKey(a.Finding))
	b.file(a, severe)
}

// file lets searches find an anchor's finding.
func (b *Batch) file(a gate.Anchor, severe bool) {
	b.Flag(a.Path, severe)
	for _, tag := range a.Tags() {
		b.list("ref", ref{a.Finding}, tagKey(tag))
	}
}

// Fix files a seat's word that a finding is fixed.
func (b *Batch) Fix(f gate.Fix) { b.add("fixed", f, findingKey(f.Finding)) }

// Validation files a second opinion.
func (b *Batch) Validation(v gate.Validation) { b.add("validation", v, findingKey(v.Finding)) }

// Decision files a dismissal or a reopening.
func (b *Batch) Decision(d gate.Decision) { b.add("decision", d, findingKey(d.Finding)) }

// Automatic files a finding of the built-in checks, so that it can be dismissed by its id.
func (b *Batch) Automatic(f gate.Finding, diff Key) {
	b.Raise(f.Dossier.Raises[0], diff)
	b.Flag(f.File, f.Severe)
}
