# The zsh hook. `cudaenv init` sets _cudaenv_program and _cudaenv_launcher before this text.

typeset -g _cudaenv_seen=

# Most prompts change nothing. Asking only that needs no pipe and no search for libraries.
_cudaenv_update() {
	LD_LIBRARY_PATH='' "$_cudaenv_launcher" unchanged "$_cudaenv_seen" 2>/dev/null ||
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
	*) _cudaenv_hook ;;
	esac
}

autoload -Uz add-zsh-hook
add-zsh-hook precmd _cudaenv_hook
add-zsh-hook chpwd _cudaenv_hook
_cudaenv_update quiet
