package dev

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
)

// checkPeer fails unless the client's socket is this user's, or root's. Root can read everything anyway, and WSL's relay runs as root.
func checkPeer(_ context.Context, client, server netip.AddrPort) error {
	// The kernel may skip a line while other sockets close.
	for range 3 {
		if err := checkInTable("/proc/net/tcp", client, server); !errors.Is(err, errNoPeer) {
			return err
		}
		// Java, for one, reaches 127.0.0.1 from an IPv6 socket.
		if err := checkInTable("/proc/net/tcp6", mapped(client), mapped(server)); !errors.Is(err, errNoPeer) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return errNoPeer
}

func mapped(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom16(address.Addr().As16()), address.Port())
}

func checkInTable(path string, client, server netip.AddrPort) error {
	table, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = table.Close() }()
	return checkOwner(table, client, server, os.Geteuid())
}

// checkOwner reads a table in the format of /proc/net/tcp; see proc_net(5).
func checkOwner(table io.Reader, client, server netip.AddrPort, self int) error {
	const uid, inode = 7, 9 // columns, from 0
	ends := ": " + tableAddress(client) + " " + tableAddress(server) + " "
	lines := bufio.NewScanner(table)
	for lines.Scan() {
		if !strings.Contains(lines.Text(), ends) {
			continue
		}
		switch fields := strings.Fields(lines.Text()); {
		case len(fields) <= inode || fields[inode] == "0": // a socket that its process has closed shows as root's
		case fields[uid] == strconv.Itoa(self) || fields[uid] == "0":
			return nil
		default:
			return errOtherUser
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return errNoPeer
}

func tableAddress(address netip.AddrPort) string {
	var text []byte
	for word := range slices.Chunk(address.Addr().AsSlice(), 4) {
		text = fmt.Appendf(text, "%08X", binary.NativeEndian.Uint32(word))
	}
	return fmt.Sprintf("%s:%04X", text, address.Port())
}
