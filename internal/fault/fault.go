// Package fault owns the kinds of error that decide a command's exit code.
//
// An error of no kind means "could not decide", so a forgotten kind can never look like a pass.
package fault

import (
	"errors"
	"fmt"
)

// Kind is an exit code.
type Kind int

// The exit codes that every command shares.
const (
	NotPassed Kind = 1 // judged and not passed
	Usage     Kind = 2 // wrong usage, configuration or input; a stated limit passed
	Undecided Kind = 3 // could not decide
	Refused   Kind = 4 // refused, to protect the user's work
)

type kindError struct {
	kind Kind
	err  error
}

func (e *kindError) Error() string { return e.err.Error() }
func (e *kindError) Unwrap() error { return e.err }

// Errorf returns an error of this kind. By habit its text is "cause; remedy".
func (k Kind) Errorf(format string, args ...any) error {
	return &kindError{k, fmt.Errorf(format, args...)}
}

// Silent returns an error of this kind with no text, for an outcome that is already on the screen.
func (k Kind) Silent() error { return &kindError{k, errors.New("")} }

// KindOf returns the outermost kind in a non-nil error.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*kindError](err); ok {
		return e.kind
	}
	return Undecided
}
