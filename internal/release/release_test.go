package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"io/fs"
	"strconv"
	"testing"
)

func unzip(t *testing.T, pack func(build) (file, error), b build, wantName string) *zip.Reader {
	t.Helper()
	t.Chdir("../..")
	f, err := pack(b)
	if err != nil || f.name != wantName {
		t.Fatalf("packed %s, want %s: %v", f.name, wantName, err)
	}
	r, err := zip.NewReader(bytes.NewReader(f.data), int64(len(f.data)))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func fake(os, program string) build {
	return build{"1.2.0", os, "arm64", file{program, []byte("program"), true}, file{name: "LICENSES"}}
}

// RECORD must list every file with its digest and size, and itself without. CI installs the real wheel.
func TestWheelRecordsItsFiles(t *testing.T) {
	r := unzip(t, wheel, fake("darwin", "triad"), "triadlab-1.2.0-py3-none-macosx_12_0_arm64.whl")
	text, _ := fs.ReadFile(r, "triadlab-1.2.0.dist-info/RECORD")
	record, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(record) != len(r.File) {
		t.Fatalf("%d lines for %d files: %v", len(record), len(r.File), err)
	}
	for _, line := range record[:len(record)-1] {
		data, err := fs.ReadFile(r, line[0])
		sum := sha256.Sum256(data)
		if err != nil || line[1] != "sha256="+base64.RawURLEncoding.EncodeToString(sum[:]) || line[2] != strconv.Itoa(len(data)) {
			t.Errorf("%v: %v", line, err)
		}
	}
	for name, mode := range map[string]fs.FileMode{"triadlab-1.2.0.data/scripts/triad": 0o755, "triadlab/__init__.py": 0o644} {
		if info, err := fs.Stat(r, name); err != nil || info.Mode() != mode {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestWindowsGetsAZipWithTheManual(t *testing.T) {
	r := unzip(t, archive, fake("windows", "triad.exe"), "triad-1.2.0-windows-arm64.zip")
	for _, name := range []string{"triad.exe", "README.md", "docs/tutorial.md", "LICENSES"} {
		if _, err := fs.Stat(r, "triad-1.2.0-windows-arm64/"+name); err != nil {
			t.Error(err)
		}
	}
}
