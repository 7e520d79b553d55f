package kernel

import "testing"

func TestCheck(t *testing.T) {
	for expression, fault := range map[string]string{
		"0 9 * * 7": "", "*/5 0-8,20 1,15 JAN-mar MON-FRI": "", "0 0 L * *": "", "0 0 L-2 * *": "", "0 0 15W * ?": "", "0 0 LW * *": "",
		"0 9 * * 1#2": "", "0 9 * * 5L": "", "0 9 * * FRI#L": "", "30 0 9 * * *": "", "0 0 9 * * * 2030": "", "@Daily": "",
		" 0\t22-2/2 * * sunday ": "", "H(0-29)/10 H * * *": "",

		"": "", "0 9 * *": "0 9 * *", "@often": "@often", "every day at nine sharp": "every",
		"60 9 * * *": "60", "0 24 * * *": "24", "0 9 0 * *": "0", "0 9 * 13 *": "13", "0 9 * * 8": "8",
		"*/0 * * * *": "*/0", "1,,2 * * * *": "1,,2", "0 L * * *": "L", "0 9 * MON *": "MON", "0 9 * * 1#6": "1#6", "-5 * * * *": "-5",
	} {
		got := checkCron(expression)
		if refused := fault != "" || expression == ""; (got != nil) != refused || got != nil && expression[got.Start:got.End] != fault {
			t.Errorf("%q: got %+v, want a fault at %q", expression, got, fault)
		}
	}
}
