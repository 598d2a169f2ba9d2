package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
)

// A file is a slash-separated name and its contents.
type file struct {
	name       string
	data       []byte
	executable bool
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func (f file) under(folder string) file {
	f.name = path.Join(folder, f.name)
	return f
}

// modified is the date of every packed file, so that one source gives the same bytes on any day.
var modified = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// readFiles reads the regular files in dir that match the patterns.
func readFiles(dir string, patterns ...string) (files []file, err error) {
	root := os.DirFS(dir)
	for _, pattern := range patterns {
		names, _ := fs.Glob(root, pattern) // the patterns are well formed
		for _, name := range names {
			if info, err := fs.Stat(root, name); err == nil && info.IsDir() {
				continue
			}
			data, err := fs.ReadFile(root, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, data, path.Ext(name) == ".sh"})
		}
	}
	return files, nil
}

// archive packs the program and its manual in one folder.
func archive(b build) (file, error) {
	folder := fmt.Sprintf("triad-%s-%s-%s", b.version, strings.Replace(b.os, "darwin", "macos", 1), b.arch)
	files, err := readFiles(".", "README.md", "experiments.toml", "docs/*.md", "docs/*.svg", "docs/*.png", "docs/*.sh")
	if err != nil {
		return file{}, err
	}
	files = append(files, b.program, b.licenses)
	for i := range files {
		files[i] = files[i].under(folder)
	}
	if b.os == "windows" {
		return zipOf(folder+".zip", files)
	}
	return tarOf(folder+".tar.gz", files)
}

const metadata = `Metadata-Version: 2.1
Name: triadlab
Version: %s
Summary: A laboratory for the deadly triad of reinforcement learning
Requires-Python: >=3.10
Requires-Dist: numpy>=1.23
Requires-Dist: pandas>=1.5
`

// wheel packs the Python package, with the program as a script, which installers put on the PATH.
// The layout is that of the Python Packaging Authority's "Binary distribution format".
func wheel(b build) (file, error) {
	name, platformTags := "triadlab-"+b.version, wheelTags[b.os+"/"+b.arch]
	files, err := readFiles("python", "triadlab/*.py", "triadlab/py.typed")
	if err != nil {
		return file{}, err
	}
	info, description := name+".dist-info/", "Wheel-Version: 1.0\nGenerator: triad\nRoot-Is-Purelib: false\n"
	for tag := range strings.SplitSeq(platformTags, ".") {
		description += "Tag: py3-none-" + tag + "\n"
	}
	files = append(files, b.program.under(name+".data/scripts"), b.licenses.under(info),
		file{name: info + "METADATA", data: fmt.Appendf(nil, metadata, b.version)},
		file{name: info + "WHEEL", data: []byte(description)})
	var record []byte
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
	}
	files = append(files, file{name: info + "RECORD", data: append(record, info+"RECORD,,\n"...)})
	return zipOf(name+"-py3-none-"+platformTags+".whl", files)
}

func zipOf(name string, files []file) (file, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode())
		w, err := archive.CreateHeader(header)
		if err != nil {
			return file{}, err
		}
		if _, err := w.Write(f.data); err != nil {
			return file{}, err
		}
	}
	err := archive.Close()
	return file{name: name, data: packed.Bytes()}, err
}

func tarOf(name string, files []file) (file, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: f.name, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: modified}
		if err := archive.WriteHeader(header); err != nil {
			return file{}, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return file{}, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return file{name: name, data: packed.Bytes()}, err
}
