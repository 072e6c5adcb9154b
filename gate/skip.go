package gate

import (
	"path"
	"slices"
	"strings"
)

// Why a file needs no role.
const (
	SkipNeverSend = "never_send"
	SkipExcluded  = "excluded"
	SkipGenerated = "generated"
	SkipLockFile  = "lock file"
	SkipBinary    = "binary"
)

// Skip returns why a file needs no role, or "" if it does.
func (j *Judge) Skip(f Step) string {
	switch {
	case j.Policy.NeverSend.Match(f.Path):
		return SkipNeverSend
	case j.Policy.Exclude.Match(f.Path):
		return SkipExcluded
	case f.Old != Absent && !f.Old.Regular(), f.New != Absent && !f.New.Regular():
		return "" // a symlink or submodule can stand for anything, whatever its name
	case lockFile(f.Path):
		return SkipLockFile
	}
	generated, err := j.facts.Generated(f.Path)
	if j.keep(err); generated {
		return SkipGenerated
	}
	if !j.opaque(f.Path, f.Old) || !j.opaque(f.Path, f.New) {
		return ""
	}
	if b, ok := j.branch().Change.File(f.Path); ok && !j.opaque(f.Path, b.Old) {
		return ""
	}
	return SkipBinary
}

// opaque says whether a content holds nothing for a person to read. One NUL must not hide a script from review.
func (j *Judge) opaque(p Path, s State) bool {
	b := j.blob(s)
	return s == Absent || b.binary && !b.script && !sourceFile(p)
}

// Opaque says whether a content is a binary, of which a seat is shown nothing.
func (j *Judge) Opaque(p Path, s State) bool { return s != Absent && j.opaque(p, s) }

func sourceFile(p Path) bool {
	const extensions = ".sh .bash .zsh .fish .ksh .ps1 .psm1 .bat .cmd .vbs .py .rb .pl .pm .php .lua .tcl .r .js .mjs .cjs .jsx .ts .tsx .vue " +
		".go .rs .c .h .cc .cpp .hpp .cs .java .kt .scala .swift .groovy .gradle .sql .html .yml .yaml .mk .tf"
	name := strings.ToLower(path.Base(string(p)))
	return slices.Contains(strings.Fields(extensions), path.Ext(name)) || name == "makefile" || name == "dockerfile"
}

func lockFile(p Path) bool {
	const names = "go.sum go.work.sum package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock deno.lock Cargo.lock " +
		"Gemfile.lock composer.lock poetry.lock Pipfile.lock uv.lock pdm.lock pixi.lock conda-lock.yml flake.lock mix.lock pubspec.lock " +
		"Podfile.lock Package.resolved packages.lock.json gradle.lockfile .terraform.lock.hcl MODULE.bazel.lock Chart.lock renv.lock"
	return slices.Contains(strings.Fields(names), path.Base(string(p)))
}
