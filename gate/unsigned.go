package gate

import "slices"

// Against adds to a dossier of signed records what the unsigned ones say against the change, and nothing that could
// soften the finding.
func (d Dossier) Against(unsigned Dossier) Dossier {
	signed := len(d.Raises) > 0
	for _, r := range unsigned.Raises {
		// A built-in check's finding is neither carried along nor put to a seat, so none may pass for one.
		if r.Unsigned = true; !signed || r.Severe() && r.Model != BuiltIn {
			d.Raises = append(d.Raises, r)
		}
	}
	for _, a := range unsigned.Anchors {
		a.Unsigned = true
		d.Anchors = append(d.Anchors, a)
	}
	against := map[string]bool{}
	for _, v := range unsigned.Validations {
		if v.Valid {
			d.Validations = append(d.Validations, v)
		}
	}
	for _, v := range d.Validations {
		against[v.ID] = v.Valid
	}
	for _, decision := range slices.Concat(d.Decisions, unsigned.Decisions) {
		against[decision.ID] = decision.Action != Dismiss
	}
	for _, decision := range unsigned.Decisions {
		if decision.Action != Dismiss {
			decision.Supersedes = slices.DeleteFunc(slices.Clone(decision.Supersedes), func(id string) bool { return against[id] })
			d.Decisions = append(d.Decisions, decision)
		}
	}
	return d
}

// vouched says whether an anchor may be what edits are counted from: it is signed, or no open one is.
func (d Dossier) vouched(a Anchor) bool {
	return !a.Unsigned || !slices.ContainsFunc(d.Anchors, func(other Anchor) bool { return other.Open && !other.Unsigned })
}

// Tag returns what the findings in a step's new content are filed under.
func (s Step) Tag() Tag {
	if s.New == Absent {
		return Tag{"place", Digest(markDigits, string(s.OldPath()), "deleted")}
	}
	return Tag{"blob", s.New.ID()}
}
