package process

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"

	"neuralis/internal/testenv"
)

func TestAChildEndsWhenItsParentIsKilled(t *testing.T) {
	const asParent = "NEURALIS_TEST_AS_PARENT"
	if os.Getenv(asParent) != "" {
		child := exec.Command("sh", "-c", "echo started; read line; echo survived")
		child.Stdin, child.Stdout = os.Stdin, os.Stdout
		testenv.Must(t, runGroup(t.Context(), child))
		return
	}
	parent := exec.Command(os.Args[0], "-test.run", t.Name())
	parent.Env = append(os.Environ(), asParent+"=1")
	pipe, written, err := os.Pipe()
	testenv.Must(t, err)
	parent.Stdout = written
	_, err = parent.StdinPipe() // Wait closes it, which lets a surviving child go on
	testenv.Must(t, err)
	testenv.Must(t, parent.Start())
	testenv.Must(t, written.Close())
	output := bufio.NewReader(pipe)
	first, _ := output.ReadString('\n')
	testenv.Must(t, parent.Process.Kill())
	_ = parent.Wait()
	rest, _ := io.ReadAll(output) // the pipe closes when the child has ended
	if first != "started\n" || len(rest) > 0 {
		t.Errorf("the child printed %q and then %q", first, rest)
	}
}
