#!/usr/bin/env bats
# What released versions stored must keep opening. Never regenerate tests/frozen: add to it.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load helpers

setup() {
	isolate "$BATS_TEST_TMPDIR"
	cp -a "$top/tests/frozen/format-1/root" "$root"
	cp -a "$top/tests/frozen/format-1/project/." .
}

@test "a root of format 1 opens whole" {
	cd ..
	same "$(json 'map("\(.name) \(.addons.cudnn) \(.global)") | .[0]' list)" '12.1.1 8.9.7 true'
	same "$(json 'map(.state) | unique | join(" ")' verify)" whole
	same "$(cudaenv config selftest)" never
	same "$(json .archives gc)" 0
	same "$(CUDAENV_DRIVER_CUDA=12.0 cudaenv exec -- nvcc)" 'tiny nvcc'
	run cudaenv install 12.1 --offline --host-compiler system
	expect 0
}

@test "a project of format 1 selects its locked toolchain, and rebuilds it from the store" {
	[[ $(cudaenv prefix) == */12.1.1+cudnn8.9.7+lock-* ]]
	same "$(cudaenv exec -- printenv CUDAARCHS)" '80;90'
	name=$(basename "$(cudaenv prefix)")
	cudaenv uninstall "$name"
	same "$(json .name install --locked --offline --host-compiler system)" "$name"
	cp cudaenv.lock before
	cudaenv lock --upgrade
	cmp before cudaenv.lock
}

@test "a link record of format 1 is undone" {
	need_root
	run unshare --mount sh -ec 'mount -t tmpfs tmpfs /usr/local; ln -s "$0/current" /usr/local/cuda
		cudaenv unlink; readlink /usr/local/cuda' "$root"
	expect 0 'points to cuda-11.0 again'
}
