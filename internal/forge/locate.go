package forge

import (
	"cmp"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gitreview/internal/fault"
)

// Locate returns the repository at a remote's URL. Its error never holds the URL, which may hold a password.
func (s Sites) Locate(remote string) (Repository, error) {
	// go-git's parser would add thirteen packages to the start of every commit.
	if host, path, ok := strings.Cut(remote, ":"); ok && !strings.Contains(remote, "://") && !strings.Contains(host, "/") {
		remote = "ssh://" + host + "/" + path
	}
	at, err := url.Parse(remote)
	if err != nil || at.Host == "" {
		return Repository{}, fault.Usage.Errorf("its URL names no host; point it at the repository on GitHub or GitLab")
	}
	host := strings.ToLower(at.Hostname())
	site, err := s.Get(cmp.Or(map[string]string{"ssh.github.com": "github.com", "www.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}[host], host))
	if err != nil {
		return Repository{}, err
	}
	path := strings.TrimSuffix(strings.Trim(at.Path, "/"), ".git")
	if root, ok := strings.CutSuffix(site.API.Path, "api/v4/"); ok && strings.HasPrefix(at.Scheme, "http") { // GitLab may be served under a path
		path = strings.TrimPrefix(path, root[1:])
	}
	return site.Repository(path)
}

// Repository returns the site's repository at a path.
func (s Site) Repository(path string) (Repository, error) {
	parts := strings.Split(path, "/")
	odd := func(part string) bool { return !regexp.MustCompile(`^\.*[\w-][\w.-]*$`).MatchString(part) }
	if len(parts) < 2 || s.Kind == GitHub && len(parts) > 2 || slices.ContainsFunc(parts, odd) {
		return Repository{}, fault.Usage.Errorf("%q is not the path of a repository on %s; give one such as OWNER/NAME", path, s.Host)
	}
	return Repository{s, path}, nil
}

// Is says whether two names stand for one repository.
func (r Repository) Is(other Repository) bool {
	return r.API != nil && other.API != nil && *r.API == *other.API && strings.EqualFold(r.Path, other.Path)
}

// Parse reads a pull request's number or URL. A number alone gives the zero repository.
func (s Sites) Parse(name string) (repo Repository, number int, err error) {
	digits := strings.TrimLeft(strings.TrimSpace(name), "#!")
	match := regexp.MustCompile(`^(https?://[^?#]+?)/(?:pull|(?:-/)?merge_requests)/(\d+)(?:$|[/?#.])`).FindStringSubmatch(digits)
	if match != nil {
		digits = match[2]
	}
	if number, err = strconv.Atoi(digits); err != nil || number < 1 {
		return repo, 0, fault.Usage.Errorf("--pr %q names no pull request; give its number or its URL", name)
	}
	if match != nil {
		repo, err = s.Locate(match[1])
	}
	return repo, number, err
}

// InCI returns the repository that a CI job belongs to, and the pull request that started it. Either may be zero.
func (s Sites) InCI() (repo Repository, number int) {
	host, path := cmp.Or(os.Getenv("GITHUB_SERVER_URL"), webOf(os.Getenv("GITHUB_API_URL")), os.Getenv("GH_HOST"), "github.com"), os.Getenv("GITHUB_REPOSITORY")
	digits := strings.TrimSuffix(strings.TrimPrefix(os.Getenv("GITHUB_REF"), "refs/pull/"), "/merge")
	if path == "" {
		host, path = cmp.Or(os.Getenv("CI_SERVER_HOST"), os.Getenv("CI_API_V4_URL")), cmp.Or(os.Getenv("CI_MERGE_REQUEST_PROJECT_PATH"), os.Getenv("CI_PROJECT_PATH"))
		digits = os.Getenv("CI_MERGE_REQUEST_IID")
	}
	if site, known := s[hostOf(host)]; known {
		repo, _ = site.Repository(path)
	}
	number, _ = strconv.Atoi(digits)
	return repo, number
}
