package backends

import (
	"fmt"
	"time"
)

// FailureKind says what a caller can do about a failure.
type FailureKind string

// The kinds of failure.
const (
	Transient   FailureKind = "transient"   // worth another try
	Quota       FailureKind = "quota"       // out of allowance until RetryAfter has passed, if that is known
	Auth        FailureKind = "auth"        // no key or login, or a rejected one
	TooLong     FailureKind = "too_long"    // the request or the answer did not fit
	Invalid     FailureKind = "invalid"     // an answer arrived and cannot be used
	Unavailable FailureKind = "unavailable" // anything else that another try will not mend
)

// Failure is a provider's failure. Its message never holds a key.
type Failure struct {
	Kind       FailureKind
	Message    string
	RetryAfter time.Duration // 0: the provider did not say
}

func (f *Failure) Error() string { return f.Message }

// Failf returns a failure of this kind.
func (k FailureKind) Failf(format string, args ...any) *Failure {
	return &Failure{Kind: k, Message: fmt.Sprintf(format, args...)}
}
