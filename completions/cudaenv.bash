# bash completion for cudaenv. The program supplies the candidates.

_cudaenv_complete() {
	mapfile -t COMPREPLY < <(command cudaenv __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}

complete -o default -F _cudaenv_complete cudaenv
