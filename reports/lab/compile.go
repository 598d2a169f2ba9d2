package lab

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/tools/txtar"

	"example.com/triadlab.git/internal/input"
)

const wasmPackage = "example.com/triadlab.git/reports/lab/wasm"

//go:embed slim.txtar
var slim []byte

// A compiler runs the go command for WebAssembly, and keeps its first error.
type compiler struct {
	ctx context.Context
	err error
}

func (c *compiler) run(args ...string) string {
	if c.err != nil {
		return ""
	}
	cmd := exec.CommandContext(c.ctx, "go", args...)
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off")
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("go %s: %s", args[0], bytes.TrimSpace(failed.Stderr))
	}
	c.err = err
	return strings.TrimSpace(string(out))
}

func (c *compiler) read(path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	c.check(err)
	return data
}

func (c *compiler) check(err error) {
	if c.err == nil {
		c.err = err
	}
}

// compile returns the gzipped engine, and the script by which Go runs in a browser.
func compile(ctx context.Context) (packed, script []byte, err error) {
	c := &compiler{ctx: ctx}
	c.run("list", "-deps", wasmPackage) // which also downloads what it needs
	if c.err != nil {
		return nil, nil, input.Errorf("the static form is compiled from source, so run this in a checkout of triad, with Go installed (%v)", c.err)
	}
	scratch, err := os.MkdirTemp("", "triad-lab")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	modfile, wasm := c.slimModule(scratch), filepath.Join(scratch, "engine.wasm")
	c.run("build", "-modfile", modfile, "-trimpath", "-ldflags=-s -w", "-o", wasm, wasmPackage)
	var b bytes.Buffer
	packer := gzip.NewWriter(&b)
	_, err = packer.Write(c.read(wasm))
	c.check(errors.Join(err, packer.Close()))
	script = c.read(c.run("env", "GOROOT"), "lib", "wasm", "wasm_exec.js")
	return b.Bytes(), script, c.err
}

// slimModule writes a copy of go.mod that uses the modules of slim.txtar, and returns its path.
func (c *compiler) slimModule(dir string) string {
	const fonts = "codeberg.org/go-fonts/liberation"
	original, modfile := c.run("env", "GOMOD"), filepath.Join(dir, "go.mod")
	c.check(os.WriteFile(modfile, c.read(original), 0o666))
	c.check(os.WriteFile(filepath.Join(dir, "go.sum"), c.read(filepath.Dir(original), "go.sum"), 0o666))
	stubs, err := txtar.FS(txtar.Parse(slim))
	c.check(err)
	source := c.run("list", "-m", "-f", "{{.Dir}}", fonts)
	if c.err != nil {
		return ""
	}
	c.check(os.CopyFS(dir, stubs))
	c.check(os.CopyFS(filepath.Join(dir, fonts), os.DirFS(source)))

	// Figures use two of the twelve fonts. The others become second names for one of them.
	others, _ := filepath.Glob(filepath.Join(dir, fonts, "liberation*", "data.go"))
	for _, path := range others {
		if name := filepath.Base(filepath.Dir(path)); name != "liberationsansregular" && name != "liberationsansbold" {
			c.check(os.WriteFile(path, fmt.Appendf(nil, "package %s\nimport sans %q\nvar TTF = sans.TTF\n", name, fonts+"/liberationsansregular"), 0o666))
		}
	}
	for _, module := range []string{fonts, "github.com/golang/protobuf", "github.com/gogo/protobuf"} {
		c.run("mod", "edit", "-replace", module+"="+filepath.Join(dir, module), modfile)
	}
	return modfile
}
