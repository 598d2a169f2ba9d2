#!/usr/bin/env bash
# Runs triad as a Slurm job array, a shard a task, and then merges the shards:
#
#   docs/slurm.sh SHARDS DIR [arguments of triad run]
#   docs/slurm.sh 32 results sweep.toml --set seeds=100
#
# The current folder, DIR and the program must be on a file system that the nodes share.
# The same command resumes after a failure or a time limit.
#
#   TRIAD         the program (default: triad on the PATH)
#   SBATCH_FLAGS  such as "--partition=short --time=2:00:00 --cpus-per-task=8"

# No -u: with it, bash before 4.4 refuses to expand an empty array.
set -eo pipefail

if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
	echo "usage: $0 SHARDS DIR [arguments of triad run]" >&2
	exit 2
fi
shards=$1 dir=$2
shift 2
triad=$(command -v "${TRIAD:-triad}") || {
	echo "$0: cannot find ${TRIAD:-triad}: install it, or set TRIAD to its path" >&2
	exit 2
}
read -ra flags <<<"${SBATCH_FLAGS:-}"

# Bad input stops here, not in every task.
"$triad" run "$@" --dry-run
mkdir -p "$dir/logs"

array=$(
	sbatch --parsable --job-name=triad --array="1-$shards" --output="$dir/logs/%A-%a.txt" "${flags[@]}" \
		/dev/stdin "$shards" "$triad" run "$@" --out "$dir" <<'TASK'
#!/bin/sh
shards=$1
shift
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --workers "$SLURM_CPUS_ON_NODE"
TASK
)
array=${array%%;*} # on a federation, the cluster's name follows

# With afterany the merge runs even if a task fails, and names the shards that are missing.
merge=$(
	sbatch --parsable --job-name=triad-report --dependency="afterany:$array" --output="$dir/logs/%j-report.txt" "${flags[@]}" \
		/dev/stdin "$triad" report "$dir" --out "$dir" <<'MERGE'
#!/bin/sh
exec "$@"
MERGE
)
echo "Job $array runs the shards. Job ${merge%%;*} then writes the report in $dir; the logs are in $dir/logs."
