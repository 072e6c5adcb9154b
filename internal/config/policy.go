package config

import (
	"errors"
	"fmt"
	"slices"

	"gitreview/internal/fault"
)

// PolicyPath is where a repository keeps its policy.
const PolicyPath = ".review/config.toml"

// Policy is all that a repository may set. It can name no command, URL, provider, model or key.
type Policy struct {
	Gate   Gate   `toml:"gate"`
	Review Review `toml:"review"`

	Source Source `toml:"-"`
}

// Gate is the [gate] table.
type Gate struct {
	MinRoles     int        `toml:"min_roles"`
	MinModels    int        `toml:"min_models"`
	TrivialLines int        `toml:"trivial_lines"`
	OnMissing    string     `toml:"on_missing"`
	Paths        []PathRule `toml:"paths"`

	AllowSelfReview  bool   `toml:"allow_self_review"`
	RequireSignature bool   `toml:"require_signature"`
	AllowWaiver      bool   `toml:"allow_waiver"`
	MinVersion       string `toml:"min_version"`
}

// PathRule is one [[gate.paths]] table. A nil number leaves the general one in force.
type PathRule struct {
	Match     []string `toml:"match"`
	Roles     []string `toml:"roles"`
	MinRoles  *int     `toml:"min_roles"`
	MinModels *int     `toml:"min_models"`
}

// Review is the [review] table.
type Review struct {
	Exclude     []string `toml:"exclude"`
	NeverSend   []string `toml:"never_send"`
	ChunkTokens int      `toml:"chunk_tokens"`
}

// What the commit gate does about files that no one has reviewed.
const (
	OnMissingBlock  = "block"
	OnMissingWarn   = "warn"
	OnMissingReview = "review"
)

// MinChunkTokens is the smallest part worth sending.
const MinChunkTokens = 100

func defaultPolicy() Policy {
	return Policy{
		Gate:   Gate{MinRoles: 3, MinModels: 1, TrivialLines: 10, OnMissing: OnMissingBlock},
		Review: Review{ChunkTokens: 50000},
	}
}

// ParsePolicy reads a repository's policy over the defaults. The name says where it was found.
func ParsePolicy(name string, data []byte) (p Policy, err error) {
	p = defaultPolicy()
	if p.Source, err = decode(name, data, &p); err != nil {
		return p, err
	}
	if err := p.validate(); err != nil {
		return p, fault.Usage.Errorf("%s: %w", name, err)
	}
	return p, nil
}

func (p Policy) validate() error {
	if modes := []string{OnMissingBlock, OnMissingWarn, OnMissingReview}; !slices.Contains(modes, p.Gate.OnMissing) {
		return fault.Unknown("on_missing", p.Gate.OnMissing, modes)
	}
	bounds := []bound{
		{"gate.min_roles", int64(p.Gate.MinRoles), 0},
		{"gate.min_models", int64(p.Gate.MinModels), 0},
		{"gate.trivial_lines", int64(p.Gate.TrivialLines), 0},
		{"review.chunk_tokens", int64(p.Review.ChunkTokens), MinChunkTokens},
	}
	for _, r := range p.Gate.Paths {
		if len(r.Match) == 0 {
			return errors.New(`a [[gate.paths]] table needs patterns, such as match = ["payments/**"]`)
		}
		if r.MinRoles != nil {
			bounds = append(bounds, bound{"gate.paths.min_roles", int64(*r.MinRoles), 0})
		}
		if r.MinModels != nil {
			bounds = append(bounds, bound{"gate.paths.min_models", int64(*r.MinModels), 0})
		}
	}
	return checkBounds(bounds)
}

type bound struct {
	key          string
	value, least int64
}

func checkBounds(bounds []bound) error {
	for _, b := range bounds {
		if b.value < b.least {
			return fmt.Errorf("%s is %d; make it %d or more", b.key, b.value, b.least)
		}
	}
	return nil
}
