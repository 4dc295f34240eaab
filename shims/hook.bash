# The bash hook. `cudaenv init` first sets the variables that name cudaenv's programs.
# shellcheck disable=SC2154

_cudaenv_seen=

# Most prompts change nothing. Asking only that needs no pipe.
_cudaenv_update() {
	_cudaenv_choice="${CUDAENV_ROOT-} ${CUDAENV_VERSION-} ${CUDAENV_DRIVER_CUDA-}"
	"$_cudaenv_unchanged" "$_cudaenv_seen" 2>/dev/null ||
		eval "$("$_cudaenv_launcher" hook bash "$1" "$_cudaenv_seen")"
}

# Keeps $? for the prompt. A subshell, as in $(cd dir && pwd), switches without a selftest.
_cudaenv_hook() {
	local status=$?
	if ((BASH_SUBSHELL)); then _cudaenv_update quiet; else _cudaenv_update test; fi
	return "$status"
}

cudaenv() {
	local code
	if [[ ${1-} == shell ]]; then
		code=$(_CUDAENV_SHELL=bash "$_cudaenv_program" "$@") || return
		eval "$code"
	else
		_CUDAENV_SHELL=bash "$_cudaenv_program" "$@" || return
	fi
	# A switch has run its own selftest, and is applied even if the choice is the same.
	case " $* " in
	*" --unset "*) _cudaenv_hook ;;
	" use "* | " global "* | " shell "*)
		_cudaenv_seen=again$_cudaenv_seen
		_cudaenv_update quiet
		;;
	*)
		# Variables that were set for this one command must not switch the shell.
		if [[ $_cudaenv_choice == "${CUDAENV_ROOT-} ${CUDAENV_VERSION-} ${CUDAENV_DRIVER_CUDA-}" ]]; then
			_cudaenv_hook
		fi
		;;
	esac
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
