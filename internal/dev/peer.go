package dev

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"sync"
)

var (
	errOtherUser = errors.New("it comes from another user")
	errNoPeer    = errors.New("the system shows no open socket of this user at its other end")
)

type peerKey struct{}

// withPeer is a ConnContext hook. It puts off the check to the first request, since the hook holds up all other connections.
func withPeer(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, peerKey{}, sync.OnceValue(func() error {
		return checkPeer(ctx, addressOf(conn.RemoteAddr()), addressOf(conn.LocalAddr()))
	}))
}

func addressOf(address net.Addr) netip.AddrPort {
	parsed, _ := netip.ParseAddrPort(address.String()) // the zero value matches no socket
	return parsed
}

// refuseOtherUsers keeps out the machine's other users, whom loopback lets in.
func refuseOtherUsers(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := r.Context().Value(peerKey{}).(func() error)(); err != nil {
			w.Header().Set("Connection", "close")
			refusal(http.StatusForbidden, "only the user who started this server may call it, and this connection is refused: %v", err).write(w)
			return
		}
		next.ServeHTTP(w, r)
	})
}
