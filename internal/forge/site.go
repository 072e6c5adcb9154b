package forge

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// The kinds of forge.
const (
	GitHub = "github"
	GitLab = "gitlab"
)

// Site is one installation of a forge.
type Site struct {
	Kind     string
	Host     string   // as remotes name it
	API      *url.URL // ends in a slash
	tokenEnv []string // the variables whose token is for this site
}

// Sites is every site that may be called, by host. Only the user's settings and environment add to it.
type Sites map[string]Site

// KnownSites returns the public forges, those that the environment names, and those of the user's settings.
func KnownSites(settings map[string]config.Forge) (Sites, error) {
	hub, lab := hostOf(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), webOf(os.Getenv("GITHUB_API_URL")))), hostOf(cmp.Or(os.Getenv("CI_SERVER_HOST"), os.Getenv("CI_API_V4_URL")))
	named, namedLab := hostOf(os.Getenv("GH_HOST")), hostOf(os.Getenv("GITLAB_HOST"))
	all := map[string]config.Forge{}
	add := func(address string, f config.Forge) { // a later one wins
		f.APIURL = cmp.Or(f.APIURL, usualAPI(f.Kind, address))
		all[hostOf(address)] = f
	}
	add("github.com", config.Forge{Kind: GitHub})
	add("gitlab.com", config.Forge{Kind: GitLab})
	add(os.Getenv("GH_HOST"), config.Forge{Kind: GitHub})
	add(os.Getenv("GITLAB_HOST"), config.Forge{Kind: GitLab})
	add(hub, config.Forge{Kind: GitHub, APIURL: os.Getenv("GITHUB_API_URL")})
	add(lab, config.Forge{Kind: GitLab, APIURL: os.Getenv("CI_API_V4_URL")})
	for host, f := range settings {
		add(host, f)
	}
	delete(all, "")
	if strings.HasSuffix(named, ".ghe.com") { // gh, too, uses the plain variables there
		hub = cmp.Or(hub, named)
	}
	sites := Sites{}
	for host, f := range all {
		site, err := newSite(host, f)
		if err != nil {
			return nil, err
		}
		// An ssh alias is another name for the site whose API it has.
		is := func(other string) bool { return other == host || other == site.Web().Hostname() }
		if f.Kind == GitHub && is(named) && named != "github.com" {
			site.tokenEnv = append(site.tokenEnv, "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
		}
		if f.Kind == GitHub && is(cmp.Or(hub, "github.com")) {
			site.tokenEnv = append(site.tokenEnv, "GH_TOKEN", "GITHUB_TOKEN")
		}
		if f.Kind == GitLab && is(cmp.Or(lab, namedLab, "gitlab.com")) {
			site.tokenEnv = append(site.tokenEnv, "GITLAB_TOKEN")
		}
		sites[host] = site
	}
	return sites, nil
}

// usualAPI returns where a forge at an address has its API.
func usualAPI(kind, address string) string {
	web := strings.TrimRight(withScheme(address), "/")
	switch host := hostOf(address); {
	case kind == GitLab:
		return web + "/api/v4"
	case host == "github.com" || strings.HasSuffix(host, ".ghe.com"):
		return "https://api." + host
	}
	return web + "/api/v3"
}

func newSite(host string, f config.Forge) (s Site, err error) {
	if f.Kind != GitHub && f.Kind != GitLab {
		return s, fault.Usage.Errorf(`forges.%q has the kind %q; make it "github" or "gitlab"`, host, f.Kind)
	}
	s = Site{Kind: f.Kind, Host: host}
	s.API, err = url.Parse(strings.TrimRight(strings.TrimSpace(f.APIURL), "/") + "/")
	if err != nil || s.API.Host == "" || s.API.User != nil || s.API.Scheme != "https" && (s.API.Scheme != "http" || !loopback(s.API.Hostname())) {
		return s, fault.Usage.Errorf("the API address of %s is not a plain https URL; give one such as %s", host, usualAPI(f.Kind, host))
	}
	if f.TokenEnv != "" {
		s.tokenEnv = []string{f.TokenEnv}
	}
	return s, nil
}

func loopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func withScheme(address string) string {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		return "https://" + address
	}
	return address
}

// hostOf takes a host's name or a URL.
func hostOf(address string) string {
	u, err := url.Parse(withScheme(address))
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Hostname())
}

// webOf returns the host that a GitHub API belongs to. One on this machine stands in for github.com.
func webOf(api string) string {
	if loopback(hostOf(api)) {
		return "github.com"
	}
	return strings.TrimPrefix(hostOf(api), "api.")
}

// Web returns the address of the site's pages.
func (s Site) Web() *url.URL {
	web := url.URL{Scheme: s.API.Scheme, Host: s.API.Host}
	if s.API.Path == "/" {
		web.Host = strings.TrimPrefix(web.Host, "api.")
	}
	return &web
}

// Get returns the site at a host.
func (s Sites) Get(host string) (Site, error) {
	if site, ok := s[hostOf(host)]; ok {
		return site, nil
	}
	return Site{}, fault.Usage.Errorf(`%s is not a known forge (%s); add [forges.%[1]q] with kind = "github" or "gitlab" to your own config.toml`,
		hostOf(host), strings.Join(slices.Sorted(maps.Keys(s)), ", "))
}
