//go:build !linux

package dev

import (
	"context"
	"net/netip"
	"os"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// checkPeer fails unless a process of this user holds the client's socket.
func checkPeer(ctx context.Context, client, server netip.AddrPort) error {
	self, err := userOf(ctx, int32(os.Getpid()))
	if err != nil {
		return err
	}
	sockets, err := net.ConnectionsWithContext(ctx, "tcp")
	if err != nil {
		return err
	}
	for _, socket := range sockets {
		if socket.Pid == 0 || !isAt(socket.Laddr, client) || !isAt(socket.Raddr, server) {
			continue
		}
		// Windows does not say whose another user's process is.
		if user, err := userOf(ctx, socket.Pid); err != nil || user != self {
			return errOtherUser
		}
		return nil
	}
	return errNoPeer
}

func userOf(ctx context.Context, pid int32) (string, error) {
	return (&process.Process{Pid: pid}).UsernameWithContext(ctx)
}

func isAt(end net.Addr, address netip.AddrPort) bool {
	ip, err := netip.ParseAddr(end.IP)
	return err == nil && ip.Unmap() == address.Addr() && end.Port == uint32(address.Port())
}
