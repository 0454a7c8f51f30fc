package diagnose

import (
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
)

var unsettled = lazy(`(?i)(?:^|[^a-z])(?:(?:creat|pend|provision|initializ|start|updat|modify|deploy|configur|process|upgrad|rebalanc|delet)ing|` +
	`in.?progress|\w*failed|rollback|rolled|error|degraded)(?:$|[^a-z])`)

// Unsettled returns an attribute that shows an object to be still changing, or to
// have failed, or "". The read that found it cannot have been the last of its change.
func Unsettled(object ledger.Fields) string {
	for _, f := range object {
		if !strings.Contains(f.Path, ".") && (strings.HasSuffix(f.Path, "status") || strings.HasSuffix(f.Path, "state")) && unsettled().MatchString(f.Text) {
			return f.Path
		}
	}
	return ""
}
