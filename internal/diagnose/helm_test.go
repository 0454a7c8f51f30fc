package diagnose_test

import (
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestHelmDecisions(t *testing.T) {
	const (
		release        = "helm_release"
		create, update = retry.Create, retry.Update

		gone        = "installation failed\n\n"
		left        = "Helm release error\n\n"
		upgrade     = "Error upgrading chart\n\nUpgrade failed: "
		uninstalled = "release app failed, and has been uninstalled due to atomic being set: "
		unreachable = "Kubernetes cluster unreachable: "
		twice       = "2 errors occurred:\n\t* " + hookDown + "\n\t* "
		patch       = `cannot patch "app" with kind Service: `

		incomplete, unknown, final = diagnose.StopIncomplete, diagnose.StopUnknownOutcome, diagnose.StopFinal
	)
	checkDecisions(t, []decisionCase{
		{"nothing installed", release, create, "", false, gone + unreachable + getRefused, ""},
		{"nothing installed, reply lost", release, create, "", false, gone + unreachable + `Get "https://192.0.2.7/version": EOF`, ""},
		{"unknown kind", release, create, "", false, gone + "unable to build kubernetes objects from release manifest: " + noGadgets, ""},
		{"atomic", release, create, "atomic=true", false, gone + uninstalled + twice + hookDown, ""},
		{"atomic, new leader", release, create, "atomic=true", false, gone + uninstalled + newLeader, ""},
		{"atomic, one error is final", release, create, "atomic=true", false, gone + uninstalled + twice + `pods "app" is forbidden: privileged`, final},
		{
			"atomic, not uninstalled", release, create, "atomic=true replace=true", false,
			left + "an error occurred while uninstalling the release. original install error: " + hookDown + ": failed to delete release: app", incomplete,
		},

		{"left", release, create, "atomic=false replace=false", false, left + hookDown, incomplete},
		{"left, with a list", release, create, "", false, left + twice + hookDown, incomplete},
		{"replace", release, create, "replace=true", false, left + hookDown, ""},
		{"replace, cut off", release, create, "replace=true", false, left + postRefused, unknown},
		{"upgrade_install", release, create, "upgrade_install=true", false, left + hookDown, ""},
		{"upgrade_install, hook", release, create, "upgrade_install=true replace=true", false, left + "failed post-install: " + hookDown, incomplete},
		{"upgrade_install, jobs", release, create, "upgrade_install=true wait_for_jobs=true", false, left + hookDown, incomplete},
		{"real error dropped", release, create, "atomic=true", false, "Error checking release existence\n\n" + unreachable + getRefused, unknown},
		{"version 2 returns state", release, create, "replace=true", true, hookDown, incomplete},

		{"upgrade", release, update, "", false, upgrade + patch + hookDown + " && " + patch + hookDown, ""},
		{"upgrade, one error is final", release, update, "", false, upgrade + patch + hookDown + " && " + patch + `services "app" is forbidden: no`, final},
		{"upgrade not begun", release, update, "", false, upgrade + unreachable + getRefused, ""},
		{"upgrade cut off", release, update, "", false, upgrade + patch + postRefused, unknown},
		{"upgrade not rolled back", release, update, "atomic=true", false, upgrade + "an error occurred while rolling back the release. original upgrade error: " + hookDown, incomplete},

		{"plan", release, retry.Read, "", false, "Error performing dry run install\n\n" + getRefused, ""},
		{"refresh", release, retry.Read, "", false, "Error getting release\n\nUnable to get Helm release app: " + unreachable + getRefused, incomplete},
		{"uninstall", release, retry.Delete, "", false, "Error uninstalling release\n\n" + unreachable + getRefused, incomplete},
	})
}
