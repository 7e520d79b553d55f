package dev

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"neuralis/internal/testenv"
)

func TestWhoseSocketItIs(t *testing.T) {
	client, server := netip.MustParseAddrPort("127.0.0.1:50000"), netip.MustParseAddrPort("127.0.0.1:4310")
	line := func(local, remote netip.AddrPort, uid, inode int) string {
		return fmt.Sprintf("   1: %s %s 01 00000000:00000000 00:00000000 00000000 %5d        0 %d 1 0\n", tableAddress(local), tableAddress(remote), uid, inode)
	}
	for name, c := range map[string]struct {
		line string
		want error
	}{
		"ours":                         {line(client, server, 1000, 7), nil},
		"root's":                       {line(client, server, 0, 7), nil},
		"another user's":               {line(client, server, 1001, 7), errOtherUser},
		"closed, and shown as root's":  {line(client, server, 0, 0), errNoPeer},
		"ours, from another address":   {line(netip.MustParseAddrPort("127.0.0.2:50000"), server, 1000, 7), errNoPeer},
		"ours, but to some other port": {line(client, netip.MustParseAddrPort("127.0.0.1:80"), 1000, 7), errNoPeer},
	} {
		ownEnd := line(server, client, 1000, 6)
		if got := checkOwner(strings.NewReader(ownEnd+c.line), client, server, 1000); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAnotherUserIsRefusedOnEveryRoute(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can start a process as another user")
	}
	testenv.Need(t, "curl")
	server, err := Listen(t.Context(), 0, Options{Log: io.Discard})
	testenv.Must(t, err)
	defer server.Close()
	server.Serve()
	const nobody = 65534
	for _, host := range []string{"127.0.0.1", "[::ffff:127.0.0.1]"} {
		for _, path := range []string{"/", "/mcp", "/tools/a", "/api/packages/a/b", "/_workbench/a", "/_preview/a"} {
			for _, uid := range []uint32{0, nobody} {
				curl := exec.CommandContext(t.Context(), "curl", "-qsg", "--noproxy", "*", strings.Replace(server.URL(), "127.0.0.1", host, 1)+path)
				curl.Dir, curl.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
				body, err := curl.Output()
				if err != nil && host != "127.0.0.1" {
					continue // the machine has no IPv6
				}
				if refused := strings.Contains(string(body), "only the user who"); err != nil || refused != (uid == nobody) {
					t.Errorf("user %d gets from %s%s: %.200s, %v", uid, host, path, body, err)
				}
			}
		}
	}
}
