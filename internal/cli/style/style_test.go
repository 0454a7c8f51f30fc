package style

import "testing"

func TestColourOnlyWhereWanted(t *testing.T) {
	for _, c := range []struct {
		terminal      bool
		noColor, term string
		want          string
	}{
		{true, "", "xterm", "\x1b[1mx\x1b[0m"},
		{false, "", "xterm", "x"},
		{true, "1", "xterm", "x"},
		{true, "", "dumb", "x"},
	} {
		env := map[string]string{"NO_COLOR": c.noColor, "TERM": c.term}
		if got := For(c.terminal, func(name string) string { return env[name] }).Bold("x"); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
