//go:build linux && external

package install_test

import (
	"debug/buildinfo"
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// release returns a folder of release files and the platforms in it: all six in $RELEASE_DIST, where .ci/run has
// built them, or else only this one, built now.
func release(t *testing.T, top string) (dist string, platforms []string) {
	if dist = os.Getenv("RELEASE_DIST"); dist != "" {
		return dist, []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64", "windows_arm64"}
	}
	dist, here := filepath.Join(t.TempDir(), "dist"), "linux_"+runtime.GOARCH
	settings := regexp.MustCompile(`targets: .*`).ReplaceAllString(read(t, filepath.Join(top, ".goreleaser.yaml")), "targets: ["+here+"]")
	write(t, "goreleaser.yaml", settings+"dist: "+dist+"\n")
	run(t, []string{filepath.Join(top, "scripts", "dist.sh"), "--config", filepath.Join(os.Getenv("HOME"), "goreleaser.yaml")}, true)
	return dist, []string{here}
}

func only(t *testing.T, dir, pattern string) string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil || len(names) != 1 {
		t.Fatalf("want one %s in %s, and there are %q", pattern, dir, names)
	}
	return names[0]
}

func TestRelease(t *testing.T) {
	top := isolate(t)
	dist, platforms := release(t, top)
	sums := run(t, []string{"sh", "-c", `cd "$0" && sha256sum --check checksums.txt`, dist}, true)
	summed := func(t *testing.T, pattern string) string {
		name := only(t, dist, pattern)
		if !strings.Contains(sums, filepath.Base(name)+": OK") {
			t.Errorf("%s has no checksum", name)
		}
		return name
	}

	for _, platform := range platforms {
		t.Run(platform, func(t *testing.T) {
			system, arch, _ := strings.Cut(platform, "_")
			if archive := summed(t, "git-review_*_"+platform+".*"); system != "windows" {
				run(t, []string{"tar", "-tf", archive}, true, "/git-review\n", "/LICENSE", "/docs/man/git-review.1", "/completions/git-review.zsh")
			}
			built := only(t, dist, "*_"+platform+"*/git-review*")
			info, err := buildinfo.ReadFile(built)
			must(t, err)
			for _, setting := range []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0", "-tags=urfave_cli_no_docs"} {
				if !strings.Contains(info.String(), setting+"\n") {
					t.Errorf("%s was not built with %s", built, setting)
				}
			}
			if system != "linux" {
				return
			}
			binary, err := elf.Open(built)
			must(t, err)
			defer binary.Close()
			if binary.Section(".interp") != nil {
				t.Errorf("%s is not static", built)
			}
			run(t, []string{"dpkg-deb", "--field", summed(t, "*_"+arch+".deb")}, true, "Depends: git (>= 1:2.38)", "Conflicts: git-review\n")
			rpm := summed(t, "*."+map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[arch]+".rpm")
			run(t, []string{"rpm", "--dbpath", t.TempDir(), "--query", "--package", "--queryformat", "[%{FILEMODES:perms} %{FILENAMES}\n]", rpm}, true,
				"-rwxr-xr-x /usr/bin/git-review\n", "-rw-r--r-- /usr/share/man/man1/git-review.1\n", "/usr/share/licenses/git-review-ai/LICENSE\n",
				"/usr/share/bash-completion/completions/git-review\n", "/usr/share/zsh/site-functions/_git-review\n", "/usr/share/fish/vendor_conf.d/git-review.fish\n")
		})
	}

	t.Run("installed", func(t *testing.T) {
		root := t.TempDir()
		must(t, os.MkdirAll(filepath.Join(root, "var", "lib", "dpkg"), 0o755))
		// The scratch root has no git to depend on, and a slim image tells dpkg to leave man pages out.
		dpkg := []string{"dpkg", "--root", root, "--log", filepath.Join(t.TempDir(), "log"), "--force-depends", "--force-not-root", "--path-include=*"}
		run(t, append(dpkg, "--install", only(t, dist, "*_"+runtime.GOARCH+".deb")), true)
		if read(t, root+"/usr/share/doc/git-review-ai/copyright") != read(t, top+"/LICENSE") {
			t.Error("the package lacks the licence")
		}
		putFirst(t, root+"/usr/bin")
		version := run(t, []string{"git", "-C", top, "describe", "--tags", "--always"}, true)
		run(t, []string{"git", "review", "--version"}, true, "git-review "+strings.TrimSpace(version))
		doesItsJob(t)
		completes(t, "fpath+=("+root+"/usr/share/zsh/vendor-completions)", "XDG_DATA_DIRS="+root+"/usr/share:/usr/share")

		run(t, append(dpkg, "--remove", "git-review-ai"), true)
		if _, err := os.Stat(root + "/usr"); err == nil {
			t.Error("removing the package left files behind")
		}
	})
}
