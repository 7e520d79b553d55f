package compare

import (
	"bytes"
	"fmt"
	"testing"
)

func FuzzNextObject(f *testing.F) {
	f.Add([]byte("a\nb 1\n"), []byte("dangling 1\nx\n"))
	f.Add([]byte{}, []byte("c:./a -1\n"))
	f.Fuzz(func(t *testing.T, blob, after []byte) {
		id, kind, content, rest := nextObject(fmt.Appendf(nil, "1f blob %d\n%s\n%s", len(blob), blob, after))
		if id != "1f" || kind != "blob" || !bytes.Equal(content, blob) || !bytes.Equal(rest, after) {
			t.Fatalf("got %s %s %q, and then %q", id, kind, content, rest)
		}
		if _, _, _, rest = nextObject(after); !bytes.HasSuffix(after, rest) {
			t.Fatalf("%q is not the rest of %q", rest, after)
		}
	})
}
