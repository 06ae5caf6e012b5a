//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/testkit"
)

func TestFilesGoInAndOutByTheCommandLine(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	hubAt := "COLLABHUB_HUB=" + serve(t, dir).URL
	if err := os.WriteFile(filepath.Join(dir, "Prices 2027.CSV"), []byte("Gr\xf6\xdfe;1,50\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	fails := func(want string, args ...string) {
		t.Helper()
		if process := command(t, dir, append([]string{hubAt}, args...)...); process.Wait() == 0 || !strings.Contains(process.Output(), want) {
			t.Errorf("%v said %q, want %q", args, process.Output(), want)
		}
	}

	fails("--charset", "import", "Prices 2027.CSV")
	if said := output(t, dir, hubAt, "import", "Prices 2027.CSV", "--charset", "windows-1252"); !strings.Contains(said, `Imported "Prices 2027". Sheets: 1. Cells: 2.`) {
		t.Error(said)
	}
	output(t, dir, hubAt, "export", "--doc", "Prices 2027", "out.xlsx")
	output(t, dir, hubAt, "import", "out.xlsx")
	if text := output(t, dir, hubAt, "export", "--doc", "out", "--format", "csv"); !strings.Contains(text, "Größe,1.5") {
		t.Error(text)
	}

	saved := testkit.Must(os.ReadFile(filepath.Join(dir, "out.xlsx")))
	fails("never replaces content", "import", "out.xlsx")
	fails("save it as one", "import", "old.xls")
	fails("kind is plain", "export", "--doc", "missing", "out.xlsx")
	fails("--format", "export", "--doc", "out")
	fails("token", "export", "--doc", "out", "out.xlsx", "--token", "nonsense")
	if string(testkit.Must(os.ReadFile(filepath.Join(dir, "out.xlsx")))) != string(saved) {
		t.Error("a failed export replaced the file")
	}
}
