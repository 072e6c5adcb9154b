package pull

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"gitreview/internal/fault"
	"gitreview/internal/forge"
	"gitreview/internal/git"
)

// remote is a remote, and the repository that it stands for or why that is not known.
type remote struct {
	name    string
	repo    forge.Repository
	unknown error
}

// remotes lists the remotes, with those first that pull requests are likeliest to go to.
func remotes(repo *git.Repo, sites forge.Sites) (list []remote, err error) {
	urls, err := repo.RemoteURLs()
	for _, name := range append([]string{"upstream", "origin"}, slices.Sorted(maps.Keys(urls))...) {
		if urls[name] == nil {
			continue
		}
		r := remote{name: name}
		for _, url := range slices.Backward(urls[name]) {
			if repo, unknown := sites.Locate(url); unknown == nil {
				r.repo = repo
			} else {
				r.unknown = cmp.Or(r.unknown, unknown)
			}
		}
		if r.repo.Path != "" {
			r.unknown = nil
		}
		list = append(list, r)
		delete(urls, name)
	}
	if len(list) == 0 && err == nil {
		err = fault.Usage.Errorf("this repository has no remote, so it has no pull requests; add one with git remote add origin URL")
	}
	return list, err
}

// choose returns the remote of the repository that a URL named, else that of the CI job, else the likeliest.
func choose(all []remote, named, job forge.Repository) (remote, error) {
	wanted := named
	if named.Path == "" {
		wanted = job
	}
	if i := slices.IndexFunc(all, func(r remote) bool { return r.repo.Is(wanted) }); i >= 0 {
		return all[i], nil
	}
	known := slices.IndexFunc(all, func(r remote) bool { return r.unknown == nil })
	switch {
	case known < 0 && wanted.Is(job): // the job cloned a mirror
		return remote{name: all[0].name, repo: job}, nil
	case named.Path != "":
		return remote{}, fault.Usage.Errorf("no remote here is %s; add it with git remote add, or run this in a clone of it", named)
	case known < 0:
		return remote{}, fmt.Errorf("remote %s: %w", all[0].name, all[0].unknown)
	}
	return all[known], nil
}

// find connects to the forge, and returns the pull request's number.
func (s *session) find(ctx context.Context) (number int, err error) {
	sites, err := forge.KnownSites(s.w.User.Forges)
	if err != nil {
		return 0, err
	}
	var named forge.Repository
	if s.Name != Current {
		if named, number, err = sites.Parse(s.Name); err != nil {
			return 0, err
		}
	}
	all, err := remotes(s.w.Repo, sites)
	if err != nil {
		return 0, err
	}
	job, started := sites.InCI()
	if s.remote, err = choose(all, named, job); err != nil {
		return 0, err
	}
	if number == 0 && started > 0 && s.remote.repo.Is(job) {
		number, s.Name = started, strconv.Itoa(started)
	}
	if s.forge, err = s.remote.repo.Connect(ctx, s.Publish, s.Notify); err != nil || number > 0 {
		return number, err
	}
	return s.ofBranch(ctx, all)
}

// ofBranch returns the one open pull request from the branch that is checked out.
func (s *session) ofBranch(ctx context.Context, all []remote) (int, error) {
	branch, err := s.w.Branch()
	if branch == "" {
		return 0, cmp.Or(err, fault.Usage.Errorf("no branch is checked out; name the pull request with --pr N"))
	}
	followed, _ := s.w.Repo.Config("branch." + branch + ".merge") // as gh and glab set it when they check one out
	if match := regexp.MustCompile(`^refs/(?:pull|merge-requests)/(\d+)/head$`).FindStringSubmatch(followed); match != nil {
		return strconv.Atoi(match[1])
	}
	// A branch often follows the project and is pushed to a fork, so origin is tried too.
	pushed, name := s.w.Repo.PushTarget(branch)
	all = append(all, s.remote) // which may be a mirror, and unknown in the list
	var tried []string
	for _, from := range []string{pushed, "origin", s.remote.name} {
		i := slices.IndexFunc(all, func(r remote) bool { return r.name == from && r.repo.Host == s.remote.repo.Host })
		if i < 0 || slices.Contains(tried, from) {
			continue
		}
		tried = append(tried, from)
		numbers, err := s.forge.From(ctx, all[i].repo.Path, name)
		switch {
		case err != nil:
			return 0, fmt.Errorf("find the pull request of %s: %w", name, err)
		case len(numbers) == 1:
			return numbers[0], nil
		case len(numbers) > 1:
			return 0, fault.Usage.Errorf("%s has several open pull requests, %v; name one with --pr N", name, numbers)
		}
	}
	return 0, fault.Usage.Errorf("%s has no open pull request from the branch %s; open one, or name one with --pr N", s.remote.repo, name)
}
