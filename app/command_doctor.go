package app

import (
	"fmt"

	"luckyday/internal/admin/integrity"
)

type doctorCommand struct{}

func (doctorCommand) Run(in *invocation) error {
	database, closeDatabase, err := in.openDatabase(readAccess)
	if err != nil {
		return err
	}
	defer closeDatabase()

	problemCount := 0
	if err := integrity.RunChecks(in.ctx, database, in.flags.BeaconKey, func(finding integrity.CheckResult) {
		problemCount += finding.ViolationCount
		if finding.ViolationCount == 0 {
			fmt.Fprintln(in.stdout, "ok   ", finding.Name)
			return
		}
		fmt.Fprintln(in.stdout, "FAIL ", finding.Name)
		for _, example := range finding.Examples {
			fmt.Fprintln(in.stdout, "       ", example)
		}
		if omittedCount := finding.ViolationCount - len(finding.Examples); omittedCount > 0 {
			fmt.Fprintln(in.stdout, "        and", omittedCount, "more")
		}
	}); err != nil {
		return err
	}
	if problemCount > 0 {
		return fmt.Errorf("problems found: %d", problemCount)
	}
	return nil
}
