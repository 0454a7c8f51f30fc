package lockfile

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"
)

// Executable returns the program of the locked version under the CLI's data
// directory, once its package has matched the lock file's checksums.
func (p Provider) Executable(dataDir string) (string, error) {
	dir, err := p.packageDir(dataDir)
	if err != nil {
		return "", fmt.Errorf("provider %s is not installed in %s; run init first", p, dataDir)
	}
	if err := p.verify(dir); err != nil {
		return "", err
	}

	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		rest, ok := strings.CutPrefix(entry.Name(), "terraform-provider-"+p.Address.Type)
		if ok && !entry.IsDir() && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			return filepath.Join(dir, entry.Name()), nil
		}
	}
	return "", fmt.Errorf("the package of provider %s in %s holds no executable; run init again", p, dir)
}

// InstalledIn reports whether a data directory has a package of the locked version.
func (p Provider) InstalledIn(dataDir string) bool {
	_, err := p.packageDir(dataDir)
	return err == nil
}

func (p Provider) packageDir(dataDir string) (string, error) {
	versionDir := filepath.Join(dataDir, "providers", p.Address.Host, p.Address.Namespace, p.Address.Type, p.Version.Original())
	// The directory is a link if a plugin cache or a mirror is in use.
	return filepath.EvalSymlinks(filepath.Join(versionDir, platformIn(versionDir)))
}

// platformIn prefers this program's platform. The CLI may have been built for
// another processor and run under emulation, as with Rosetta.
func platformIn(versionDir string) string {
	own := runtime.GOOS + "_" + runtime.GOARCH
	entries, _ := os.ReadDir(versionDir)
	found := own
	for _, entry := range entries {
		if entry.Name() == own {
			return own
		}
		if strings.HasPrefix(entry.Name(), runtime.GOOS+"_") && !strings.Contains(entry.Name(), ".") {
			found = entry.Name()
		}
	}
	return found
}

func (p Provider) verify(dir string) error {
	if len(p.Hashes) == 0 {
		return nil
	}
	sum, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	if err != nil {
		return fmt.Errorf("computing the checksum of provider %s: %w", p, err)
	}
	if !slices.Contains(p.Hashes, sum) {
		return fmt.Errorf("the package of provider %s in %s does not match any h1: checksum in %s, so it was not started", p, dir, Name)
	}
	return nil
}
