version: "2"
run:
  build-tags: [external]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    depguard:
      rules:
        one-package-starts-processes:
          files: ["!**/internal/proc/**", "!$test", "!**/scripts/**"]
          deny:
            - pkg: os/exec
              desc: start processes through internal/proc
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
