package forge

import (
	"net/url"
	"path"
	"testing"
)

// FuzzAddress checks that no remote or pull request leads away from the known sites, or out of a repository's path.
func FuzzAddress(f *testing.F) {
	f.Add("git@github.com:a/b.git")
	f.Add("https://user:secret@gitlab.com/a/b/c/-/merge_requests/7#note")
	f.Add("https://github.com/a/%2e%2e/pull/1")
	sites := Sites{}
	for host, kind := range map[string]string{"github.com": GitHub, "gitlab.com": GitLab} {
		api, _ := url.Parse(usualAPI(kind, host) + "/")
		sites[host] = Site{Kind: kind, Host: host, API: api}
	}
	f.Fuzz(func(t *testing.T, address string) {
		remote, _ := sites.Locate(address)
		pull, number, err := sites.Parse(address)
		if err == nil && number < 1 {
			t.Errorf("pull request %d", number)
		}
		for _, r := range []Repository{remote, pull} {
			if r.API != nil && (sites[r.Host].API != r.API || path.Clean("/"+r.Path) != "/"+r.Path || (&url.URL{Path: r.Path}).EscapedPath() != r.Path) {
				t.Errorf("%+v", r)
			}
		}
	})
}

func FuzzPlace(f *testing.F) {
	f.Add("@@ -1,2 +1,3 @@\n a\n+b\n c\n@@ -9 +10 @@\n-d\n+e\n\\ No newline at end of file", 2, 10)
	f.Fuzz(func(t *testing.T, patch string, first, last int) {
		if p, ok := (File{Patch: patch}).Place(first, last); ok && (p.First < max(first, 1) || p.Last < p.First || p.Last > max(first, last)) {
			t.Errorf("%+v", p)
		}
	})
}
