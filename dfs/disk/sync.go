package disk

import (
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

const (
	// concurrentSyncs is how many syncs wait at once. The file system merges them into few flushes.
	concurrentSyncs = 32
	// manySyncs is the count above which one sync of each device is quicker than one of each file,
	// although it also writes out what other programs have left unsynced.
	manySyncs = 256
)

// SyncAll syncs files and folders in one round, and returns the error of each.
func SyncAll(d FS, names []string) []error {
	errs := make([]error, len(names))
	if len(names) > manySyncs && syncDevices(d, names) {
		return errs
	}
	var group errgroup.Group
	group.SetLimit(concurrentSyncs)
	for i, name := range names {
		group.Go(func() error {
			errs[i] = d.Sync(name)
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	return errs
}

// syncDevices reports whether all names exist and their devices have been synced.
func syncDevices(d FS, names []string) bool {
	folders := map[int64]string{}
	for _, name := range names {
		info, err := d.Stat(name)
		if err != nil {
			return false
		}
		if !info.IsDir() {
			name = filepath.Dir(name)
		}
		folders[Device(info)] = name
	}
	for _, folder := range folders {
		if d.SyncDevice(folder) != nil {
			return false
		}
	}
	return true
}
