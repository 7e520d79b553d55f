# Runs before the commands that the manual shows. It holds stand-ins for those that would
# compile, reach a registry or never end; .ci/release runs the real `go run`, `go install` and release build.
set -euo pipefail

go() {
	case "$*" in
	"run ./cmd/neuralis "*) neuralis "${@:3}" ;;
	"install ./cmd/neuralis" | "build -tags embedengine ./cmd/neuralis" | "run ./"*) test -d "$REPO/${*: -1}" ;;
	"env GOPATH") echo "$WORK/go" ;;
	*) echo "no stand-in for: go $*" >&2 && return 1 ;;
	esac
}

npm() {
	if [[ $* == install ]]; then
		ln -s "$REPO/node_modules" node_modules
	else
		HOME=$WORK command npm --offline --no-update-notifier "$@"
	fi
}

# A stand-in for `claude mcp add NAME -- COMMAND...`: it starts the server, and lists its tools.
claude() {
	printf '%s\n' \
		'{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"stand-in","version":"1"}}}' \
		'{"jsonrpc":"2.0","method":"notifications/initialized"}' \
		'{"jsonrpc":"2.0","id":2,"method":"tools/list"}' | "${@:5}"
}

# A command that goes on until Ctrl-C runs in the background, on a port of its own, until it has built.
in_background() {
	stop_background
	local log=$WORK/background.log
	: >"$log"
	if [[ $2 == dev ]]; then set -- "$@" --port 0; fi
	"$@" >"$log" 2>&1 &
	background=$!
	until grep -q "$([[ $2 == dev ]] && echo 'Serving on' || echo '✓')" "$log"; do
		if ! kill -0 "$background" || grep -q '✗' "$log"; then cat "$log" >&2 && return 1; fi
		sleep 0.05
	done
	address=$(sed -n 's/^Serving on //p' "$log")
}

stop_background() {
	if [[ -n ${background:-} ]]; then
		kill "$background"
		wait "$background" || true
		background=
	fi
}
trap stop_background EXIT

curl() {
	local shown=http://127.0.0.1:4310 # in a variable: macOS's bash 3.2 ends a pattern at a quoted slash
	command curl --silent --show-error --fail --write-out '\n' --noproxy '*' "${@/$shown/${address:?no dev server was started}}"
}
