# What the benchmarks share. They run in a network namespace of their own, so they need root.
# shellcheck shell=bash

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

# Builds cudaenv and gets the other tools, then starts the calling script again without a network.
enter_bench() {
	local prefix=$top/build/bench/prefix
	if [[ ! ${CUDAENV_BENCH_INSIDE-} ]]; then
		need_packages "${BUILD_PACKAGES[@]}" hyperfine nginx-light jq libarchive-tools zstd xz-utils \
			curl iproute2 time
		build bench --prefix="$prefix"
		make -s -C "$top/build/bench" install >/dev/null
		conda_env "$cache/rivals" mise pixi micromamba
		"$top/tests/fixtures/make" "$prefix/bin/cudaenv"
		[[ $0 != *install ]] || "$top/tests/bench/data" "$prefix/bin/cudaenv"
		CUDAENV_BENCH_INSIDE=1 exec unshare --net "$0" "$@"
	fi
	ip link set lo up
	scratch=$(mktemp -d "$cache/.bench.XXXXXX")
	trap 'rm -rf "$scratch"' EXIT
	export HOME=$scratch/home PATH=$prefix/bin:$cache/rivals/bin:/usr/bin:/usr/sbin:/bin
	# Certificate variables would have the other tools read hundreds of files.
	unset CUDAENV_ROOT XDG_CACHE_HOME SSL_CERT_DIR SSL_CERT_FILE
	mkdir "$HOME"
	cd "$scratch" || exit
}

# measure HYPERFINE_ARGUMENT...: prints each command's median, and the first one's ratio to it.
measure() {
	hyperfine --style none --export-json "$scratch/times.json" "$@" >/dev/null
	jq -r '.results[0].median as $ours | .results[] | [.command, .median, .min, .max, $ours / .median]
		| @tsv' "$scratch/times.json" | awk -F '\t' '{
			unit = $2 < 1 ? "ms" : "s"; k = $2 < 1 ? 1000 : 1
			printf "  %-28s %8.2f %-2s (%.2f to %.2f)", $1, $2 * k, unit, $3 * k, $4 * k
			print NR == 1 ? "" : sprintf("   cudaenv takes %.3f of this", $5) }'
}
