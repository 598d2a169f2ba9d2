package cli

import (
	"bytes"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad/result"
)

// addFigureFolder adds the --out of a command whose page has figures.
func addFigureFolder(cmd *cobra.Command, folder *string) {
	cmd.Flags().Var(word{folder}, "out", "also draw figures in `DIR`, as SVG, PNG and PDF; nothing is overwritten")
}

// writeFigures draws a page's figures in a folder, if one is named.
func writeFigures(cmd *cobra.Command, folder, env string, page pages.Page) error {
	if folder == "" {
		return nil
	}
	figures := page.Figures()
	if len(figures) == 0 {
		note(cmd, "nothing is drawn: %s is neither a grid of up to %d cells nor an MDP of up to %d states", env, result.MostGridCells, result.MostDiagramStates)
	}
	for _, f := range figures {
		var files []newFile
		for _, form := range []struct {
			extension string
			write     func(io.Writer) error
		}{{".svg", f.WriteSVG}, {".png", f.WritePNG}, {".pdf", f.WritePDF}} {
			var content bytes.Buffer
			if err := form.write(&content); err != nil {
				return err
			}
			files = append(files, newFile{form.extension, content.String()})
		}
		path, err := writeNew(folder, env+"-"+f.Kind, files...)
		if err != nil {
			return fmt.Errorf("a figure could not be written (%w): name another place with --out", err)
		}
		note(cmd, "%s.svg, .png and .pdf: %s", path, f.Caption)
	}
	return nil
}
