package gate

import "strconv"

// Records is the notes, looked up by key.
type Records interface {
	// Expect says which files are about to be decided. It changes no answer.
	Expect([]Step)
	// Credits returns what a step has earned. With ErrDoubt it also returns those that it could read.
	Credits(Step) ([]Credit, error)
	// Links returns the most recent steps that lead on from a file's content.
	Links(Path, State) ([]Link, error)
	// Twins returns the steps that have a fingerprint.
	Twins(fingerprint string) ([]Link, error)
	// Flagged says whether any finding, and any that could block, was ever anchored in a path.
	Flagged(Path) (any, severe bool, err error)
	// Refs returns the ids of the findings that are filed under a tag.
	Refs(Tag) ([]string, error)
	// Dossier returns every record about one finding.
	Dossier(id string) (Dossier, error)
	// Waivers returns those that lead to a file's content.
	Waivers(Path, State) ([]Waiver, error)
}

// Seat is a model under a role. With no model it says only that the role saw everything, through several.
type Seat struct {
	Role    string `json:"role"`
	Lens    string `json:"lens,omitempty"`     // hash of the repository's lens for the role
	Model   string `json:"model,omitempty"`    // as the user names it
	ModelID string `json:"model_id,omitempty"` // what counts as one model
}

// Credit says that seats were shown all of a step.
type Credit struct {
	Step
	Fingerprint string `json:"fp,omitempty"`
	Cover
	Span bool   `json:"span,omitempty"` // derived from other credits, not earned by an answer
	Self bool   `json:"self,omitempty"` // self-reported, or derived from a credit that is
	Run  string `json:"run,omitempty"`
	Work Work   `json:"work,omitempty"`

	// Unlinked marks a span between commits. A walk tries those by itself, and a link would only lengthen it.
	Unlinked bool `json:"-"`

	Signers  []string            `json:"signers,omitempty"`  // of a span: the keys of the credits that it rests on, if all are signed
	Blockers map[string][]string `json:"blockers,omitempty"` // of a signed credit: by finding, the records that must stay with it
}

// Link says that a step was put up for review. It proves nothing; it tells a walk where to look for credits.
type Link struct {
	Step
	Branch string `json:"branch,omitempty"`
}

// Raise is one seat's, or one built-in check's, report of a finding.
type Raise struct {
	Finding string `json:"finding"`
	Claim
	Source
	ModelID  string `json:"model_id,omitempty"`
	Unproven bool   `json:"unproven,omitempty"` // its evidence is not in the tree, so it blocks only once confirmed
	Aside    bool   `json:"aside,omitempty"`    // about code that the change neither touched nor broke
	Run      string `json:"run,omitempty"`
	Unsigned bool   `json:"-"` // a signature is required, and it has none that counts
}

// Claim is what a finding says.
type Claim struct {
	Priority   int     `json:"priority"`
	Confidence float64 `json:"confidence"`
	Title      string  `json:"title"`
	Body       string  `json:"body"`
	Fix        string  `json:"fix"`
	File       Path    `json:"file"`
	LineStart  int     `json:"line_start"`
	LineEnd    int     `json:"line_end"`
	Evidence   string  `json:"evidence"`
}

// Where returns "file:line", or the file alone.
func (c Claim) Where() string {
	if c.LineStart == 0 {
		return string(c.File)
	}
	return string(c.File) + ":" + strconv.Itoa(c.LineStart)
}

// Confident is the confidence from which a finding, or a refutation, counts.
const Confident = 0.8

// Severe says whether the claim, if it stands, blocks.
func (c Claim) Severe() bool { return c.Priority <= 1 && c.Confidence >= Confident }

// Source is who raised a finding.
type Source struct {
	Model string `json:"model"`
	Role  string `json:"role"`
}

// Validation is a second opinion on the raises of one run.
type Validation struct {
	ID         string  `json:"-"`
	Finding    string  `json:"finding"`
	Valid      bool    `json:"valid"`
	Confidence float64 `json:"confidence"`
	Reason     string  `json:"reason"`
	Model      string  `json:"model"`
	Run        string  `json:"run"`
}

// Decision is a person's or an agent's word on a finding.
type Decision struct {
	ID         string   `json:"-"`
	Finding    string   `json:"finding"`
	Action     string   `json:"action"`
	Priority   int      `json:"priority"` // the finding's, when this was decided
	Severe     bool     `json:"severe,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	By         string   `json:"by"`
	Via        string   `json:"via"`
	Time       string   `json:"time"` // for people; it orders nothing
	Supersedes []string `json:"supersedes,omitempty"`
}

// The actions of a decision.
const (
	Dismiss = "dismiss"
	Reopen  = "reopen"
)

// Dossier is every record about one finding, each kind in the order of their ids.
type Dossier struct {
	Raises      []Raise
	Anchors     []Anchor
	Fixes       []Fix
	Validations []Validation
	Decisions   []Decision
}
