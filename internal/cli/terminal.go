package cli

import (
	"io"
	"os"

	"github.com/mattn/go-isatty"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style"
)

// style returns how to dress text for one of the environment's streams.
func (e Env) style(w io.Writer) style.Style {
	file, ok := w.(*os.File)
	return style.For(ok && isTerminal(file), e.Getenv)
}

func isTerminal(file *os.File) bool {
	return isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd())
}
