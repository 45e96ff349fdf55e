package app

import (
	"fmt"
	"io"

	"luckyday/internal/loyalty/history"
)

type exportSignInsCommand struct {
	File string `arg:"" optional:"" type:"path" help:"The CSV file to create, which must not exist. By default, standard output."`
}

func (c *exportSignInsCommand) Run(in *invocation) error {
	a, err := in.openApp()
	if err != nil {
		return err
	}
	defer a.close()
	var rowCount int
	export := func(w io.Writer) (err error) {
		rowCount, err = history.ExportCSV(in.ctx, a.db, a.loyalty.members, w)
		return err
	}
	if c.File == "" || c.File == "-" {
		return export(in.stdout)
	}
	if err := writeNewFile(c.File, export); err != nil {
		return err
	}
	_, err = fmt.Fprintf(in.stdout, "Exported %d rows to %s.\n", rowCount, c.File)
	return err
}
