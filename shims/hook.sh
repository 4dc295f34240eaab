# What the bash and zsh hooks share. Each adds _cudaenv_hook, and has the shell call it.
# `cudaenv init` first sets the variables that name the shell and cudaenv's programs.
# shellcheck disable=SC2154

# Most prompts change nothing. Asking only that needs no pipe.
_cudaenv_update() {
	_cudaenv_choice="${CUDAENV_ROOT-} ${CUDAENV_VERSION-} ${CUDAENV_DRIVER_CUDA-}"
	"$_cudaenv_unchanged" "$_cudaenv_seen" 2>/dev/null ||
		eval "$("$_cudaenv_launcher" hook "$_cudaenv_shell" "$1" "$_cudaenv_seen")"
}

cudaenv() {
	local code
	if [[ ${1-} == shell ]]; then
		code=$(_CUDAENV_SHELL=$_cudaenv_shell "$_cudaenv_program" "$@") || return
		eval "$code"
	else
		_CUDAENV_SHELL=$_cudaenv_shell "$_cudaenv_program" "$@" || return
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
