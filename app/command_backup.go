package app

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"luckyday/db"
	"luckyday/internal/admin/backup"
	"luckyday/internal/loyalty/gift"
)

type backupCommand struct {
	File string `arg:"" help:"The new file to write, such as luckyday.zip, or - for standard output."`
}

func (c backupCommand) Run(in *invocation) error {
	database, closeDatabase, err := in.openDatabase(readAccess)
	if err != nil {
		return err
	}
	defer closeDatabase()

	var manifest *backup.Manifest
	save := func(w io.Writer) (err error) {
		manifest, err = backup.Save(in.ctx, database, w)
		return err
	}
	if c.File == "-" {
		err = save(in.stdout)
	} else {
		err = writeNewFile(c.File, save)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(in.stderr, "Saved %d rows. The backup holds secrets and contact details: keep it private.\n", manifest.CountRows())
	return nil
}

// writeNewFile writes a temporary file with mode 0600, and renames it to path once it is complete and synced.
func writeNewFile(path string, write func(io.Writer) error) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fmt.Errorf("%s exists already: choose another name", path))
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".unfinished-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

type restoreCommand struct {
	File      string `arg:"" help:"A file that 'luckyday backup' wrote."`
	Overwrite bool   `env:"-" help:"Replace the site that the database holds now."`
}

func (c restoreCommand) Run(in *invocation) error {
	archive, err := backup.Open(c.File)
	if err != nil {
		return err
	}
	defer archive.Close()
	var heldPrizes []gift.HeldPrize
	err = in.runMarkedRestore(func(database *db.DB) (err error) {
		if err = archive.Restore(in.ctx, database, c.Overwrite); err == nil {
			heldPrizes, err = gift.ListHeldPrizes(in.ctx, database)
		}
		return err
	})
	if errors.Is(err, backup.ErrSiteExists) {
		return fmt.Errorf("%w: back it up, then give --overwrite to replace it", err)
	} else if err != nil {
		return err
	}
	fmt.Fprintf(in.stdout, "Restored %d rows, as they were at %s.\n", archive.CountRows(), archive.TakenAt.UTC().Format(time.RFC3339))
	if len(heldPrizes) > 0 {
		fmt.Fprintln(in.stdout, "These codes may have been issued since, so they are held until you release or discard them under Prizes in the console:")
	}
	for _, prize := range heldPrizes {
		fmt.Fprintf(in.stdout, "  %d of %q\n", prize.CodeCount, prize.Name)
	}
	if !c.Overwrite {
		return nil
	}
	a, err := in.openApp()
	if err != nil {
		return err
	}
	defer a.close()
	return a.privacy.ApplyPendingTombstones(in.ctx)
}
