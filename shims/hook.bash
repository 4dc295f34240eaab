# The bash hook, after hook.sh.

_cudaenv_seen=

# Keeps $? for the prompt. A subshell, as in $(cd dir && pwd), switches without a selftest.
_cudaenv_hook() {
	local status=$?
	if ((BASH_SUBSHELL)); then _cudaenv_update quiet; else _cudaenv_update test; fi
	return "$status"
}

# bash has no event for a change of directory, and `cd project && make` never shows a prompt in
# between. So these commands are wrapped, around any wrapper that is there already.
_cudaenv_wrap() {
	local inner="builtin $1" definition
	if definition=$(declare -f "$1"); then
		[[ $definition != *_cudaenv_hook* ]] || return 0
		inner=_cudaenv_inner_$1
		eval "_cudaenv_inner_$definition"
	fi
	eval "function $1 { $inner \"\$@\" && _cudaenv_hook; }"
}
_cudaenv_wrap cd
_cudaenv_wrap pushd
_cudaenv_wrap popd
unset -f _cudaenv_wrap

if [[ ${PROMPT_COMMAND[*]-} != *_cudaenv_hook* ]]; then
	# The first element, if it is an array; others keep their places.
	PROMPT_COMMAND="_cudaenv_hook${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}"
fi
_cudaenv_update quiet
