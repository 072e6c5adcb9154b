package git

import (
	"cmp"
	"slices"
	"strings"
)

// RemoteURLs returns each remote's URL as git would use it, and then as it is written, before insteadOf.
func (r *Repo) RemoteURLs() (map[string][]string, error) {
	out, err := r.optional("config", "-z", "--get-regexp", `^remote\..*\.url$`)
	urls := map[string][]string{}
	for _, entry := range records([]byte(out)) {
		key, written, _ := strings.Cut(entry, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")
		if urls[name] != nil { // git fetches from the first
			continue
		}
		used, err := r.line(call{}, "ls-remote", "--get-url", "--", name)
		if err != nil {
			return nil, err
		}
		urls[name] = []string{used, written}
	}
	return urls, err
}

// PushTarget returns the remote that git push sends a branch to, or "" if none is set, and the branch's name there.
func (r *Repo) PushTarget(branch string) (remote, name string) {
	get := func(key string) string { value, _ := r.Config(key); return value }
	remote = cmp.Or(get("branch."+branch+".pushRemote"), get("remote.pushDefault"), get("branch."+branch+".remote"))
	if get("push.default") == "upstream" {
		name = strings.TrimPrefix(get("branch."+branch+".merge"), "refs/heads/")
	}
	return remote, cmp.Or(name, branch)
}

// PullRef returns where a pull request's head is kept here, given the remote's name for it.
func (m *Remote) PullRef(theirs string) string {
	return "refs/git-review/pulls/" + m.Name + "/" + strings.TrimPrefix(theirs, "refs/")
}

// fetchedPulls returns the remote's names for the heads that are kept here.
func (m *Remote) fetchedPulls() (names []string, err error) {
	refs, err := m.repo.Refs(m.PullRef(""))
	for _, ref := range refs {
		names = append(names, "refs/"+strings.TrimPrefix(ref.Name, m.PullRef("")))
	}
	return names, err
}

// TrimPulls deletes the fetched heads of pull requests, but for one ref and so many of those committed last.
func (m *Remote) TrimPulls(spare string, keep int) error {
	out, err := m.repo.run(call{}, "for-each-ref", "--sort=-committerdate", "--format=delete %(refname) %(objectname)", m.PullRef(""))
	orders := slices.DeleteFunc(slices.Collect(strings.Lines(string(out))), func(line string) bool { return strings.HasPrefix(line, "delete "+spare+" ") })
	if err == nil && len(orders) > keep {
		_, err = m.repo.run(call{stdin: strings.NewReader(strings.Join(orders[keep:], ""))}, "update-ref", "--stdin")
	}
	return err
}
