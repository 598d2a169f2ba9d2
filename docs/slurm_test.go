package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
)

// Stand-ins for the two programs that slurm.sh calls. Each logs its arguments, and sbatch runs
// the job at once, as task 2.
var standIns = map[string]string{
	"triad": `printf '[%s]' triad "$@" >>log; echo >>log`,
	"sbatch": `while [ "$1" != /dev/stdin ]; do case $1 in --time*|--dependency*|'') printf '[%s]' "$1" >>log; esac; shift; done
shift; SLURM_ARRAY_TASK_ID=2 SLURM_CPUS_ON_NODE=8 sh -s -- "$@"; echo '7;cluster'`,
}

func TestSlurmScriptSubmitsShardsAndTheirMerge(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the script needs a POSIX shell")
	}
	script, err := filepath.Abs("slurm.sh")
	if err != nil {
		t.Fatal(err)
	}
	// Under set -u, bash before 4.4 refuses to expand an empty array.
	if regexp.MustCompile(`(?m)^\s*set .*(-\w*u|nounset)`).MatchString(read(t, script)) {
		t.Error("the script sets -u")
	}
	for _, c := range []struct {
		flags string
		args  []string
		want  string
	}{
		{"", nil, `[triad][run][--dry-run]
[triad][run][--out][my dir][--shard][2/3][--workers][8]
[--dependency=afterany:7][triad][report][my dir][--out][my dir]
`},
		{"--time=5", []string{"a b.toml"}, `[triad][run][a b.toml][--dry-run]
[--time=5][triad][run][a b.toml][--out][my dir][--shard][2/3][--workers][8]
[--dependency=afterany:7][--time=5][triad][report][my dir][--out][my dir]
`},
	} {
		dir := t.TempDir()
		for name, text := range standIns {
			if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+text+"\n"), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		cmd := exec.Command("bash", append([]string{script, "3", "my dir"}, c.args...)...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "SBATCH_FLAGS=" + c.flags}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		if got := read(t, filepath.Join(dir, "log")); got != c.want {
			t.Errorf("the calls were\n%s\nwant\n%s", got, c.want)
		}
	}
}
