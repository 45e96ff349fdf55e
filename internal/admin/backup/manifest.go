// Package backup saves a site to one file and restores it, on any PostgreSQL 15 or later. The file is
// a zip archive that contains a manifest and each table in the text format of COPY.
package backup

import "time"

const manifestFileName = "luckyday.json"

// Manifest describes the contents of a backup.
type Manifest struct {
	SchemaVersion int64     `json:"schemaVersion"`
	TakenAt       time.Time `json:"takenAt"`
	Tables        []Table   `json:"tables"`
	// Sequences maps the name of each sequence that has been used to its last value.
	Sequences map[string]int64 `json:"sequences"`
	// IsUnconverted means that the tables hold the UTF-8 bytes that the program stored, whatever the
	// database's encoding. Otherwise they were copied with client_encoding = UTF8.
	IsUnconverted bool `json:"unconverted"`
}

// Table describes one table in a backup.
type Table struct {
	Name     string   `json:"name"`
	Columns  []string `json:"columns"`
	RowCount int64    `json:"rows"`
}

// CountRows returns the total number of rows in all tables.
func (m *Manifest) CountRows() (rowCount int64) {
	for _, table := range m.Tables {
		rowCount += table.RowCount
	}
	return rowCount
}

func (t Table) archivePath() string { return "tables/" + t.Name + ".tsv" }
