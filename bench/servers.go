package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	pollPeriod = 2 * time.Millisecond
	// patience is how long a server may take to show an edit.
	patience = 30 * time.Second
	// settleTime lets a server finish what follows its answer, such as lints, before other work is timed.
	settleTime = 300 * time.Millisecond
)

// servers measures dev, as one long-lived process.
func (b *bench) servers() {
	b.editsUnderDev("small", b.smallPackage)
	b.editsUnderDev("large", b.largePackage)
}

// editsUnderDev times from saving a handler to the first answer that comes from the new code.
func (b *bench) editsUnderDev(size string, newPackage func() string) {
	dir := newPackage()
	b.addTools(dir, "tool", 1)
	save := func(mark string) {
		b.write(filepath.Join(dir, "src", "tools", "tool0.ts"), fmt.Sprintf("export default () => ({ content: [{ type: 'text', text: %q }] });\n", mark))
	}
	save(b.newMark())
	address, stop := b.startDev(dir)
	defer stop()
	quickest := patience
	edit := b.timed(func() error {
		mark, start := b.newMark(), time.Now()
		save(mark)
		if quickest < patience {
			time.Sleep(quickest * 4 / 5) // polling would take a core from the build
		}
		for ; time.Since(start) < patience; time.Sleep(pollPeriod) {
			if answer, err := callDev(address); err != nil || bytes.Contains(answer, []byte(mark)) {
				quickest = min(quickest, time.Since(start))
				return err
			}
		}
		return errors.New("dev never answered from the edited code")
	})
	settle := func() { time.Sleep(settleTime) }
	costs := b.warm(quickRuns, edit.after(settle), b.rebuild(newPackage()).after(settle))
	b.within("edit to answer under `dev`, "+size+" package", costs[0], "`build` after an edit", costs[1])
}

func (b *bench) startDev(dir string) (address string, stop func() (peak int64)) {
	server := exec.Command(b.neuralis, "dev", dir, "--port", "0")
	out, err := server.StdoutPipe()
	if err = errors.Join(err, server.Start()); err != nil {
		b.check(err)
		return "", func() int64 { return 0 }
	}
	stop = func() int64 {
		b.check(server.Process.Kill())
		_ = server.Wait() // its error says that it was killed
		return peakMemory(server.ProcessState)
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	b.check(err)
	return strings.TrimSpace(strings.TrimPrefix(line, "Serving on ")), stop
}

func callDev(address string) ([]byte, error) {
	response, err := http.Post(address+"/tools/tool0", "application/json", strings.NewReader(`{"text": "hello"}`))
	if err != nil {
		return nil, err
	}
	answer, err := io.ReadAll(response.Body)
	return answer, errors.Join(err, response.Body.Close())
}
