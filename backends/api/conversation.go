package api

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"net/http"
	"os"
	"slices"
	"strings"

	"gitreview/backends"
)

// conversation is one Ask so far, in terms that every API shares. Each request is rendered from it afresh.
type conversation struct {
	backends.Request
	images  []image
	rounds  []round
	off     feature // what this request does without
	closing bool    // the tools are used up, and the model must answer
	usage   *backends.Usage
}

// round is a reply that called tools, with one result for each call.
type round struct {
	reply
	results []string
}

// reply is one message from the model.
type reply struct {
	text   string
	calls  []toolCall
	stop   string // the API's word for why it ended; empty if it was cut off
	served string
	usage  *backends.Usage
	replay any // the message as its API wants it back, with any signed reasoning
}

type toolCall struct{ id, name, args string }

type image struct{ mediaType, base64 string }

func (i image) url() string { return "data:" + i.mediaType + ";base64," + i.base64 }

func loadImages(paths []string) ([]image, error) {
	var images []image
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, backends.Unavailable.Failf("read an image: %v", err)
		}
		mediaType := http.DetectContentType(data)
		if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType) {
			return nil, backends.Unavailable.Failf("%q is %s; give a PNG, JPEG, GIF or WebP image", path, mediaType)
		}
		images = append(images, image{mediaType, base64.StdEncoding.EncodeToString(data)})
	}
	return images, nil
}

func (c *conversation) uses(f feature) bool { return c.off&f == 0 }

// offersTools keeps the tools in a closing request where it can forbid their use, since dropping them spoils the cache.
func (c *conversation) offersTools() bool { return c.uses(tools) && (!c.closing || c.uses(toolChoice)) }

func (c *conversation) effort() string {
	switch {
	case !c.uses(effort):
		return ""
	case c.uses(extremeEffort):
		return c.Effort
	case c.Effort == "minimal":
		return "low"
	}
	return "high"
}

//go:embed prompts/schema.md
var schemaPrompt string

// system also states the schema unless the server is known to show it to the model.
// Many ignore it in silence, and others only turn it into a grammar.
func (c *conversation) system(quirks Quirks) string {
	if c.Schema == nil || quirks.ShowsSchema && c.uses(schema) {
		return c.System
	}
	return strings.TrimSpace(c.System + "\n\n" + schemaPrompt + string(c.Schema))
}

// part is a piece of the prompt. Other seats send a shared one too, so a cache mark belongs at its end.
type part struct {
	text   string
	shared bool
}

// parts splits the prompt for caching. No part is blank, which the APIs refuse.
func (c *conversation) parts() []part {
	cut := min(max(c.Shared, 0), len(c.Prompt))
	shared, own := c.Prompt[:cut], c.Prompt[cut:]
	switch {
	case !c.uses(cache) || strings.TrimSpace(shared) == "":
		return []part{{c.Prompt, false}}
	case strings.TrimSpace(own) == "":
		return []part{{c.Prompt, true}}
	}
	return []part{{shared, true}, {own, false}}
}

const (
	assumedContext = 128_000 // tokens, where the provider's size is not known
	answerTokens   = 32_000  // kept free for reasoning and the answer, up to a quarter of the context
	imageTokens    = 2_000
	framingTokens  = 50 // around a tool's result, with room for a note in it
)

// tokens estimates the conversation's size from above, and corrects that by what the server last counted.
func (c *conversation) tokens() int {
	n := (len(c.System)+len(c.Prompt)+len(c.Schema)+len(toolsJSON))/3 + len(c.images)*imageTokens
	for _, r := range c.rounds {
		n += len(r.text) / 3
		for _, call := range r.calls {
			n += len(call.args)/2 + framingTokens
		}
		if u := r.usage; u != nil && u.Input != nil && u.Output != nil {
			n = max(n, int(*u.Input+*u.Output)+len(r.calls)*framingTokens)
		}
		for _, result := range r.results {
			n += len(result) / 2
		}
	}
	return n
}

// cutShort reports whether a server dropped most of a long prompt. The caller checks that too,
// but sees only the sum over all rounds, which would hide it.
func (c *conversation) cutShort(r reply) bool {
	const long, mostBytesPerToken = 48_000, 12
	size := len(c.System) + len(c.Prompt)
	return size > long && r.usage != nil && *r.usage.Input < int64(size/mostBytesPerToken)
}

// room returns how many bytes of tool results still fit. Files can be dense, so a token counts for only two.
func (c *conversation) room(contextTokens int) int {
	size := cmp.Or(contextTokens, assumedContext)
	return 2 * (size - min(size/4, answerTokens) - c.tokens())
}
