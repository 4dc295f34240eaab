# The zsh hook. `cudaenv init` first sets the variables that name cudaenv's programs.

typeset -g _cudaenv_seen= _cudaenv_choice=

# Most prompts change nothing. Asking only that needs no pipe.
_cudaenv_update() {
	_cudaenv_choice="${CUDAENV_ROOT-} ${CUDAENV_VERSION-} ${CUDAENV_DRIVER_CUDA-}"
	"$_cudaenv_unchanged" "$_cudaenv_seen" 2>/dev/null ||
		eval "$("$_cudaenv_launcher" hook zsh "$1" "$_cudaenv_seen")"
}

# A subshell, as in $(cd dir && pwd), switches without a selftest.
_cudaenv_hook() {
	if ((ZSH_SUBSHELL)); then _cudaenv_update quiet; else _cudaenv_update test; fi
}

cudaenv() {
	local code
	if [[ ${1-} == shell ]]; then
		code=$(_CUDAENV_SHELL=zsh "$_cudaenv_program" "$@") || return
		eval "$code"
	else
		_CUDAENV_SHELL=zsh "$_cudaenv_program" "$@" || return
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

autoload -Uz add-zsh-hook
add-zsh-hook precmd _cudaenv_hook
add-zsh-hook chpwd _cudaenv_hook
_cudaenv_update quiet
