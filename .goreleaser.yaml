version: 2
project_name: neuralis

# The Go of go.mod's toolchain line, also where the machine says GOTOOLCHAIN=local.
env: [GOTOOLCHAIN=auto]

before:
  hooks:
    - go run ./internal/pinned/fetch
    - go run ./internal/release prepare {{ .Version }}

builds:
  - main: ./cmd/neuralis
    env: [CGO_ENABLED=0]
    # One line, which `.ci/release TARGET` replaces.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    tags: [embedengine]
    flags: [-trimpath]
    ldflags: ["-s -w -X neuralis/internal/self.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: go run ./internal/release package {{ .Version }} {{ .Os }}_{{ .Arch }} "{{ .Path }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - CHANGELOG.md
      - SECURITY.md
      - CONTRIBUTING.md
      - docs/*.md
      - docs/*.png
      - examples/github.yaml # for the README's session
      - src: bin/release/THIRD_PARTY_LICENSES.txt
        strip_parent: true
      - src: bin/release/completions
        dst: completions
      - src: 'bin/release/{{ if eq .Os "windows" }}windows{{ else }}unix{{ end }}'
        dst: .

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.tgz
    - glob: dist/*.vsix

# The archives, the npm packages and the extension are left in dist/. Remove this once the project has a place to publish to.
release:
  disable: true
changelog:
  disable: true
