# `goreleaser release --clean` on a version's tag; add --snapshot to try it with no tag.
version: 2
project_name: calque

before:
  hooks:
    - go test ./...
    - mkdir -p completions
    - sh -c 'for shell in bash zsh fish powershell; do go run ./cmd/calque completion $shell > completions/calque.$shell; done'

builds:
  - main: ./cmd/calque
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X calque/internal/cli.version={{.Version}}"]
    mod_timestamp: "{{.CommitTimestamp}}"

archives:
  - format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs, examples, completions]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  draft: true
