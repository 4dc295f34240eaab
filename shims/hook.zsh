# The zsh hook, after hook.sh.

typeset -g _cudaenv_seen= _cudaenv_choice=

# A subshell, as in $(cd dir && pwd), switches without a selftest.
_cudaenv_hook() {
	if ((ZSH_SUBSHELL)); then _cudaenv_update quiet; else _cudaenv_update test; fi
}

autoload -Uz add-zsh-hook
add-zsh-hook precmd _cudaenv_hook
add-zsh-hook chpwd _cudaenv_hook
_cudaenv_update quiet
