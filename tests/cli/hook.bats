#!/usr/bin/env bats
# The hook, in the real shells.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load helpers

setup() {
	isolate "$BATS_TEST_TMPDIR"
	with_toolkits
	without_selftest
	pin old 11.8
	pin new 12.1
}

@test "cd switches at once in bash, zsh and fish" {
	for shell in bash zsh fish; do
		run in_shell "$shell" 'cd old; nvcc --version | grep -o "release ...."
			cd ../new; nvcc --version | grep -o "release ...."; cd ..; printenv CUDA_HOME || echo none'
		expect 0 $'release 11.8\ncudaenv: CUDA 12.1.1\nrelease 12.1\nnone'
	done
}

@test "use and shell take effect in the same line, in each shell" {
	for shell in bash zsh fish; do
		run in_shell "$shell" 'cd new; cudaenv use 13.2; printenv CUDACXX
			cudaenv shell 11.8; printenv CUDA_HOME; cudaenv shell; cudaenv shell --help
			cudaenv shell --unset; printenv CUDA_PATH; cudaenv use 12.1'
		expect 0 "13.2.0/bin/nvcc" $'versions/11.8.0\n11.8.0\nUsage:' $'CUDA 13.2.0\n'"$root/versions/13.2.0"
		refute 'no hook'
	done
	run cudaenv shell 11.8
	expect 2 'no hook'
}

@test "leaving restores the environment exactly" {
	export CUDA_HOME=/stale CUDACXX=/stale/nvcc CUDAToolkit_ROOT='/it is stale' LD_LIBRARY_PATH='' LIBRARY_PATH=:a::b
	for shell in bash zsh; do
		run in_shell "$shell" 'cd .; env | grep -v ^OLDPWD | sort >../before
			cd new; printenv CUDA_HOME CUDAToolkit_ROOT LD_LIBRARY_PATH; echo "${CUDA_ROOT-unset}"
			cd ..; env | grep -v ^OLDPWD | sort >../after'
		expect 0 "$root/versions/12.1.1"$'\n'"$root/versions/12.1.1"$'\n'"$root/versions/12.1.1/lib64"$'\nunset'
		diff ../before ../after
	done
}

@test "50 switches in nested shells leave one toolchain, and keep what conda added" {
	cat >inner <<'END'
eval "$(cudaenv init bash)"
for i in $(seq 25); do
	cd ../new
	((i != 10)) || export PATH=/opt/conda/bin:$PATH CMAKE_PREFIX_PATH=/opt/conda:$CMAKE_PREFIX_PATH
	cd ../old
done 2>/dev/null
echo "$PATH" | tr : '\n' | grep -c /versions/
cd ..
echo "$PATH $CMAKE_PREFIX_PATH ${LD_LIBRARY_PATH-unset}"
END
	run in_shell bash 'cd old 2>/dev/null; bash -eu ../inner'
	same "$output" $'1\n'"/opt/conda/bin:$PATH /opt/conda unset"
}

@test "a PATH restored by leaving a virtual environment is corrected" {
	run in_shell bash 'cd old; saved=$PATH; cd ../new; PATH=$saved; _cudaenv_hook; command -v nvcc; echo "$PATH"'
	expect 0 "$root/versions/12.1.1/bin/nvcc"
	refute 11.8.0/bin
	run in_shell bash 'cd old; saved=$PATH; cd ..; PATH=$saved; _cudaenv_hook; echo "[$PATH]"'
	expect 0 "[$PATH]"
}

@test "use puts the toolchain first again, even if the choice is the same" {
	for shell in bash zsh fish; do
		run in_shell "$shell" 'cd new; export CUDA_HOME=/other PATH="$HOME/.cudaenv/versions/11.8.0/bin:/usr/bin"
			cudaenv use 12.1; nvcc --version; printenv CUDA_HOME'
		expect 0 'release 12.1' "$root/versions/12.1.1"
	done
}

@test "a variable that is set for one command does not switch the shell" {
	for shell in bash zsh fish; do
		run in_shell "$shell" 'cd new; CUDAENV_VERSION=11.8 cudaenv current; nvcc --version'
		expect 0 '11.8.0 (set by CUDAENV_VERSION)' 'release 12.1'
	done
}

@test "the shell function ends with the status of the command" {
	for shell in bash zsh fish; do
		for command in 'cudaenv list' 'CUDAENV_VERSION=11.8 cudaenv list' 'cudaenv use 11.8' \
			'cudaenv shell 11.8' 'cudaenv shell --unset'; do
			run in_shell "$shell" "$command"
			expect 0
		done
		run in_shell "$shell" 'cudaenv prefix 12.4'
		expect 3
	done
}

@test "an unchanged prompt does not need the launcher, even with a cudaenv.yaml" {
	echo 'architectures: 80' >new/cudaenv.yaml
	for shell in bash zsh; do
		run in_shell "$shell" 'cd new; _cudaenv_launcher=/bin/echo; _cudaenv_hook; echo "$CUDAARCHS"'
		expect 0
		same "${lines[-1]}" 80
		refute hook
	done
}

@test "a block outlasts a restored PATH, another nvcc put first, and lost shims" {
	pin missing 12.4
	other=$root/versions/11.8.0/bin
	run in_shell bash "saved=\$PATH; rm -r ~/.cudaenv/shims; cd missing
		PATH=\$saved; _cudaenv_hook; nvcc || echo \"first \$?\"
		PATH=\"$other:\$PATH\"; _cudaenv_hook; nvcc || echo \"second \$?\""
	expect 0 'first 3' 'second 3'
}

@test "a missing pin is said once, and no other nvcc stands in" {
	cudaenv global 12.1
	pin missing 12.4
	mkdir missing/below
	export CUDA_HOME=/stale
	run in_shell bash 'cd missing; cd below; _cudaenv_hook; echo "[${CUDA_HOME-}]"'
	expect 0 '[]'
	same "$(grep -c 'not installed' <<<"$output")" 1
	run in_shell bash 'cd missing; nvcc --version'
	expect 3
	refute release
}

@test "a broken config blocks rather than guesses, and the shell still starts" {
	echo 'selftest: [' >"$root/config.yaml"
	run in_shell bash 'echo started; cd old; nvcc --version'
	expect 2 started config.yaml:
}

@test "an interactive bash notices a new pin at its prompt, and keeps \$? and other hooks" {
	cat >rc <<'END'
PS1='[$?]'
PROMPT_COMMAND='echo mine'
cd() { echo my-cd; builtin cd "$@"; }
eval "$(cudaenv init bash)"
eval "$(cudaenv init bash)"
END
	run bash --rcfile rc -i <<<$'echo 13.2 >.cuda-version; (exit 7)\nnvcc --version\ncd old'
	expect 0 '[7]' mine 'release 13.2' 'CUDA 11.8.0'
	same "$(grep -c my-cd <<<"$output")" 1
}

@test "a cd runs the selftest; a new shell, a subshell, exec and a shim start no GPU work" {
	cudaenv config --unset selftest
	with_fake_driver 13020 90
	(cd old && cudaenv use --runtime-only)
	: >"$FAKE_LOG"
	(cd old && in_shell bash 'nvcc --version; cd .' && cudaenv exec -- true && "$root/shims/nvcc" --version)
	in_shell bash '(cd old && nvcc --version)'
	[[ ! -s $FAKE_LOG ]]
	run in_shell bash 'cd old'
	expect 0 'selftest passed'
	same "$(launches)" 1
	FAKE_WRONG=1 run in_shell bash 'cd old; nvcc --version'
	expect 0 'wrong result' 'release 11.8'
}

@test "a cd to a release that the GPU cannot run blocks nvcc's directory" {
	with_fake_driver 13020 70
	pin newest 13.2
	run in_shell bash 'cd newest; command -v nvcc'
	expect 0 'no longer supports' "$root/shims/nvcc"
}
