package backup

// A Report is one line of the answer to a restore. It names a document that was
// skipped or that failed, or else it is the last line, with the totals.
type Report struct {
	Doc     string `json:"doc,omitzero"`
	Skipped string `json:"skipped,omitzero"`
	Failed  string `json:"failed,omitzero"`

	Totals *Totals `json:"totals,omitzero"`
	// Error says why the restore ended early.
	Error string `json:"error,omitzero"`
}

// Totals count what a restore did with the documents.
type Totals struct {
	Restored int `json:"restored"`
	Skipped  int `json:"skipped"`
	Failed   int `json:"failed"`
}
