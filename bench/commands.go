package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
)

// measureCommands times each command against the running site.
func (w *scaledSite) measureCommands(ctx context.Context) error {
	dir, err := os.MkdirTemp(w.rig.Dir, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	receipt, backup := filepath.Join(dir, "receipt.json"), filepath.Join(dir, "backup.zip")
	if err := w.measure("Download a receipt, 10,000 (100,000) entrants", func() error { return w.downloadFile("/receipts/"+w.mainActivity.boardKey, receipt) }); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"version"}, {"schema"}, {"token", "--admin"}, {"verify", receipt}, {"doctor"},
		{"export-sign-ins", filepath.Join(dir, "history.csv")}, {"backup", backup},
		{"restore", backup, "--database-url=", "--data-dir=" + filepath.Join(dir, "restored")},
	} {
		if err := w.measure("`luckyday "+args[0]+"`", func() error { return w.runCommand(ctx, args...) }); err != nil {
			return err
		}
	}
	return nil
}

func (w *scaledSite) runCommand(ctx context.Context, args ...string) error {
	return w.rig.RunCommand(ctx, slices.Concat(w.Flags, args)...)
}

func (w *scaledSite) downloadFile(path, file string) error {
	response, err := http.Get("http://" + w.Address + path)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s, %w", response.Status, err)
	}
	return os.WriteFile(file, content, 0o600)
}
