// Package lab is the live page, in two forms: served from this program, and as static files that
// run the same engine as WebAssembly. docs/lab.md describes its use.
//
// The script in web/ knows no mathematics. It keeps the page's state in the address, sends that to
// package engine, and puts the HTML that comes back in its place.
package lab

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"

	"example.com/triadlab.git/reports/lab/internal/engine"
	"example.com/triadlab.git/triad"
)

// Options describe a page.
type Options struct {
	// Worker is a command line that calls [Work] on its standard input and output.
	Worker []string
	// Link is the state in which the page opens if its address has none: see [LinkTo].
	Link string
}

// LinkTo returns the state that shows an experiment on one environment. A setting with several
// values takes its first, and is named in lists.
func LinkTo(e triad.Experiment) (link string, lists []string, err error) { return engine.LinkTo(e) }

//go:embed web/*.js web/*.css web/index.html web/icon.svg
var web embed.FS

var errTooLong = fmt.Errorf("stopped after the page's limit of %v seconds: use fewer steps or seeds, or the command line", engine.MaxTime.Seconds())

// policy lets the page load nothing but its own files. Figures carry their styles inline.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self'; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'"

// site returns the page's files by name. For the static form, first holds the parts to show while
// the engine loads.
func site(link string, first map[string]template.HTML) (map[string][]byte, error) {
	files := map[string][]byte{}
	entries, err := fs.ReadDir(web, "web")
	for _, entry := range entries {
		data, unread := web.ReadFile("web/" + entry.Name())
		files[entry.Name()], err = data, errors.Join(err, unread)
	}
	if err != nil {
		return nil, err
	}
	page, err := template.New("").Parse(string(files["index.html"]))
	if err != nil {
		return nil, err
	}
	var index bytes.Buffer
	err = page.Execute(&index, map[string]any{
		"Static": first != nil, "Parts": first, "Link": link, "Tour": "#" + engine.TourLink(1), "Policy": policy,
		"Seconds": engine.MaxTime.Seconds(), "TooLong": errTooLong.Error(),
	})
	files["index.html"] = index.Bytes()
	return files, err
}
