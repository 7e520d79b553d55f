# GitHub runs this if the package is the root of its repository.
name: Check
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # No registry has neuralis. Put a release's linux_amd64 archive where this job can download it, and set two
      # variables of the repository: NEURALIS_URL to its address, and NEURALIS_SHA256 to its hash in checksums.txt.
      - name: Install the command
        env:
          URL: ${{ vars.NEURALIS_URL }}
          SHA256: ${{ vars.NEURALIS_SHA256 }}
        run: |
          : "${URL:?set the repository variable NEURALIS_URL}" "${SHA256:?set the repository variable NEURALIS_SHA256}"
          mkdir "$RUNNER_TEMP/neuralis" && cd "$RUNNER_TEMP/neuralis"
          curl --fail --silent --show-error --location --output release.tar.gz "$URL"
          echo "$SHA256  release.tar.gz" | sha256sum --check
          tar -xzf release.tar.gz
          ln -s ./neuralis neuralis-author
          pwd >> "$GITHUB_PATH"
      # The command's own npm packages are left out: git ignores their tarballs, and a registry's of that name are not ours.
      - name: Install the dependencies
        run: |
          npm pkg delete devDependencies.neuralis-author devDependencies.@neuralis-author/{linux,darwin,win32}-{x64,arm64}
          if [ -f package-lock.json ]; then npm ci --ignore-scripts; else npm install --ignore-scripts; fi
          git checkout -- package.json
      - run: npm run check -- --format github
      - if: hashFiles('testing.json', '**/*.test.ts', '!node_modules/**') != ''
        run: npm test
