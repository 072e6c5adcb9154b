package registry

import (
	_ "embed"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"gitreview/backends"
	"gitreview/backends/api"
)

// row is a built-in provider.
type row struct {
	Name          string     `toml:"name"`
	Kind          string     `toml:"kind"`
	Aliases       []string   `toml:"aliases"`
	BaseURL       string     `toml:"base_url"`
	BaseURLEnv    []string   `toml:"base_url_env"`
	AddsPath      bool       `toml:"adds_path"` // people give the server's root, and the compatible API lies below it
	KeyEnv        []string   `toml:"key_env"`
	Model         string     `toml:"model"`
	ContextTokens int        `toml:"context_tokens"`
	Quirks        api.Quirks `toml:"quirks"`
}

//go:embed providers.toml
var providersTOML string

var rows = sync.OnceValue(func() []row {
	var file struct{ Provider []row }
	if meta, err := toml.Decode(providersTOML, &file); err != nil || len(meta.Undecoded()) > 0 {
		panic(fmt.Sprint("providers.toml: ", err, meta.Undecoded()))
	}
	return file.Provider
})

func find(match func(row) bool) (row, bool) {
	if i := slices.IndexFunc(rows(), match); i >= 0 {
		return rows()[i], true
	}
	return row{}, false
}

// rowFor returns the row that describes a provider's server: by address, by name, or else by a kind that names
// one vendor. Any server may be of kind openai, so that leaves the zero row.
func rowFor(p backends.Provider) row {
	for _, match := range []func(row) bool{
		func(r row) bool { return r.hosts(p.BaseURL) && r.Kind != "anthropic" && p.Kind != "anthropic" },
		func(r row) bool { return r.Kind == p.Kind && r.Name == p.Name },
		func(r row) bool { return r.Kind == p.Kind && p.Kind != "openai" },
	} {
		if r, ok := find(match); ok {
			return r
		}
	}
	return row{}
}

// hosts reports whether an address is on the row's own server.
func (r row) hosts(address string) bool {
	own, err := url.Parse(r.BaseURL)
	if err != nil || own.Host == "" {
		return false
	}
	given, err := url.Parse(address)
	return err == nil && strings.EqualFold(own.Host, given.Host)
}

// quirksAt drops what holds only on the vendor's own server, since a gateway promises no more than the common API.
func (r row) quirksAt(address string) api.Quirks {
	q, own := r.Quirks, r.hosts(address)
	q.NeedsKey = own && len(r.KeyEnv) > 0
	q.Responses = own && q.Responses
	q.ShowsSchema = own && q.ShowsSchema
	q.Subscription = q.Subscription && strings.TrimRight(address, "/") == r.BaseURL
	return q
}

// complete returns the base URL that an address stands for. What makes no sense is left for api.New to refuse.
func (r row) complete(address string) string {
	address = strings.TrimSpace(address)
	if address == "" {
		return r.BaseURL
	}
	own, err := url.Parse(r.BaseURL)
	if err != nil || !r.AddsPath {
		return address
	}
	if !strings.Contains(address, "://") && own.Port() != "" { // OLLAMA_HOST is a host, a port, or both
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			host, port = strings.Trim(address, "[]/"), own.Port()
		}
		if host == "" || net.ParseIP(host).IsUnspecified() {
			host = own.Hostname()
		}
		address = own.Scheme + "://" + net.JoinHostPort(host, strings.TrimSuffix(port, "/"))
	}
	given, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(own.Path, strings.TrimRight(given.Path, "/")+"/") {
		return address
	}
	given.Path = own.Path
	return given.String()
}
