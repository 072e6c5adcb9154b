# docs/install.md says how a release is cut.
version: 2
project_name: git-review

builds:
  # These are the flags of install.sh.
  - main: ./cmd/git-review
    env: [CGO_ENABLED=0]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    tags: [urfave_cli_no_docs]
    flags: [-trimpath, -buildvcs=false]
    ldflags:
      - -s -w -X main.version={{ .Summary }}
      - -X main.source={{ with envOrDefault "GITHUB_REPOSITORY" "" }}{{ . }}@{{ $.FullCommit }}{{ end }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - src: internal/completion/git-review.*
        dst: completions
        strip_parent: true

nfpms:
  # Debian and Fedora have a package git-review, OpenStack's Gerrit tool. Under that name an upgrade would replace ours.
  - package_name: git-review-ai
    conflicts: [git-review]
    file_name_template: "{{ .ConventionalFileName }}"
    formats: [deb, rpm]
    description: Put a change before several AI models, and keep what they saw in git notes
    maintainer: The git-review authors
    license: MIT
    section: vcs
    overrides:
      deb:
        dependencies: ["git (>= 1:2.38)"]
      rpm:
        dependencies: ["git-core >= 2.38"]
    contents:
      - { src: docs/man/git-review.1, dst: /usr/share/man/man1/git-review.1, file_info: &readable { mode: 0644 } }
      - { src: internal/completion/git-review.bash, dst: /usr/share/bash-completion/completions/git-review, file_info: *readable }
      - { src: internal/completion/git-review.fish, dst: /usr/share/fish/vendor_conf.d/git-review.fish, file_info: *readable }
      - { src: internal/completion/git-review.zsh, dst: /usr/share/zsh/vendor-completions/_git-review, file_info: *readable, packager: deb }
      - { src: internal/completion/git-review.zsh, dst: /usr/share/zsh/site-functions/_git-review, file_info: *readable, packager: rpm }
      - { src: LICENSE, dst: /usr/share/doc/git-review-ai/copyright, file_info: *readable, packager: deb }
      - { src: LICENSE, dst: /usr/share/licenses/git-review-ai/LICENSE, file_info: *readable, packager: rpm, type: license }
      - { src: README.md, dst: /usr/share/doc/git-review-ai/README.md, file_info: *readable }
      - { src: docs/*.md, dst: /usr/share/doc/git-review-ai/docs/, file_info: *readable }
      - { src: docs/images/*, dst: /usr/share/doc/git-review-ai/docs/images/, file_info: *readable }

checksum:
  name_template: checksums.txt

# The notes are written in CHANGELOG.md, and a person publishes the draft.
changelog:
  disable: true
release:
  draft: true
  prerelease: auto
