// Release builds an archive and a Python wheel for each platform, and their checksums. It publishes
// nothing. Run it at the top of the repository:
//
//	go run ./internal/release 1.2.0                all six platforms, into dist
//	go run ./internal/release -only host 1.2.0
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// wheelTags has each platform's tag for Python's installers. A Linux binary is static, so it suits
// any C library. Go 1.26 needs macOS 12.
var wheelTags = map[string]string{
	"linux/amd64":   "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64",
	"linux/arm64":   "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
	"darwin/amd64":  "macosx_12_0_x86_64",
	"darwin/arm64":  "macosx_12_0_arm64",
	"windows/amd64": "win_amd64",
	"windows/arm64": "win_arm64",
}

// versionForm is the form that Go and Python both accept, as it is, in file names.
var versionForm = regexp.MustCompile(`^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}$`)

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "write to `DIR`")
	only := flag.String("only", "", "build only `OS/ARCH`, or host")
	flag.Parse()
	version := strings.TrimPrefix(flag.Arg(0), "v")
	if flag.NArg() != 1 || !versionForm.MatchString(version) {
		log.Fatal("usage: go run ./internal/release [-out DIR] [-only OS/ARCH] VERSION, with a version such as 1.2.0")
	}
	platforms := slices.Sorted(maps.Keys(wheelTags))
	if *only == "host" {
		*only = runtime.GOOS + "/" + runtime.GOARCH
	}
	if *only != "" {
		if wheelTags[*only] == "" {
			log.Fatalf("-only %s: the platforms are %s", *only, strings.Join(platforms, ", "))
		}
		platforms = []string{*only}
	}
	if err := release(*out, version, platforms); err != nil {
		log.Fatal(err)
	}
}

func release(out, version string, platforms []string) error {
	if _, err := os.Stat("cmd/triad"); err != nil {
		return fmt.Errorf("run this at the top of the repository: %w", err)
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		b, err := compile(version, platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		for _, pack := range []func(build) (file, error){archive, wheel} {
			f, err := pack(b)
			if err != nil {
				return fmt.Errorf("%s: %w", platform, err)
			}
			if err := os.WriteFile(filepath.Join(out, f.name), f.data, 0o666); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(f.data), f.name)
			fmt.Println(filepath.Join(out, f.name))
		}
	}
	return os.WriteFile(filepath.Join(out, "triad-"+version+"-checksums.txt"), sums, 0o666)
}

// A build is the program for one platform.
type build struct {
	version, os, arch string
	program, licenses file
}

func compile(version, platform string) (build, error) {
	b := build{version: version, program: file{name: "triad", executable: true}, licenses: file{name: "THIRD-PARTY-LICENSES.txt"}}
	b.os, b.arch, _ = strings.Cut(platform, "/")
	if b.os == "windows" {
		b.program.name += ".exe"
	}
	dir, err := os.MkdirTemp("", "triad-release-")
	if err != nil {
		return b, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, b.program.name)
	stamp := "-ldflags=-s -w -X example.com/triadlab.git/cmd/cli.release=v" + version
	if _, err := b.goTool("build", "-trimpath", stamp, "-o", path, "./cmd/triad"); err != nil {
		return b, err
	}
	b.program.data, err = os.ReadFile(path)
	if err != nil {
		return b, err
	}
	b.licenses.data, err = b.gatherLicenses()
	return b, err
}

// gatherLicenses joins the licenses of Go and of the modules in the program, which ask to go with it.
func (b build) gatherLicenses() (text []byte, err error) {
	modules, err := b.goTool("list", "-deps", "-f", "{{if .Standard}}go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}", "./cmd/triad")
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(modules))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		files, err := readFiles(dir, "LICEN[CS]E*", "COPYING*", "NOTICE*")
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			text = fmt.Appendf(text, "==== %s: %s\n\n%s\n", module, f.name, f.data)
		}
	}
	return text, nil
}

// goTool runs go for b's platform, at the oldest level of its processors.
func (b build) goTool(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+b.os, "GOARCH="+b.arch, "GOAMD64=v1", "GOARM64=v8.0")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return string(out), err
}
